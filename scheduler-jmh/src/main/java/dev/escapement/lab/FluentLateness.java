package dev.escapement.lab;

import static java.time.DayOfWeek.MONDAY;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.TradingHours;
import dev.escapement.schedule.LateRuns;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;

/** How late, by the wall clock, the task of an aligned schedule starts. */
public final class FluentLateness {
    private FluentLateness() {}

    public static void warmUp(ScheduledExecutorService executor) {
        measure(executor, Duration.ofNanos(40_000), 30_000);
    }

    /** With a market that opens in a second or two. */
    static long ofFirstMarketRun(ScheduledExecutorService executor) {
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(executor);
        ZonedDateTime open = ZonedDateTime.now(zoneNearNoon()).plusSeconds(2).truncatedTo(ChronoUnit.SECONDS);
        ExchangeCalendar market = market(open, TradingHours.of(open.toLocalTime(), LocalTime.MIDNIGHT));
        Callable<Instant> readClock = Instant::now;
        ScheduleHandle<Instant> handle = scheduler
                .schedule(readClock)
                .atOpen(market)
                .until(open.toInstant())
                .start();
        handle.completion().join();
        return ChronoUnit.NANOS.between(open.toInstant(), handle.lastResult().orElseThrow());
    }

    /** So that a session cannot cross midnight. */
    static ZoneOffset zoneNearNoon() {
        return ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour());
    }

    /** Open every day for a year. */
    static ExchangeCalendar market(ZonedDateTime today, TradingHours hours) {
        return Calendars.builder("LAB", today.getZone())
                .covering(today.toLocalDate(), today.toLocalDate().plusYears(1))
                .tradingWeek(MONDAY, DayOfWeek.values())
                .hours(hours)
                .buildExchange();
    }

    public static long[] measure(ScheduledExecutorService executor, Duration interval, int runs) {
        long[] latenessNs = new long[runs];
        new ScheduledExecutorServiceScheduler(executor)
                .scheduleWithRun(run -> {
                    Instant now = Instant.now();
                    latenessNs[(int) run.number() - 1] = ChronoUnit.NANOS.between(run.scheduledTime(), now);
                })
                .repeat(interval, runs)
                .aligned()
                // So that a stall shows in every run that it delays.
                .whenLate(LateRuns.catchUp())
                .start()
                .completion()
                .join();
        return latenessNs;
    }
}
