package dev.escapement.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.LiveExchangeCalendar;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that are due at one instant start by priority and then in the order of {@code start()}. */
class OrderTest {
    private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");

    private final Replay replay = new Replay("2026-01-05T08:00:00Z");
    private final List<String> order = new ArrayList<>();

    private Schedule<Void> named(String name) {
        return replay.scheduler.schedule(() -> {
            order.add(name);
        });
    }

    @Test
    void priorityComesFirstAndThenTheOrderOfStartingNotOfMaking() {
        Schedule<Void> madeFirst = named("started last").at(NOON);
        named("low").at(NOON).priority(Integer.MIN_VALUE).start();
        named("started first").at(LocalTime.NOON).start();
        named("high").at(NOON).priority(Integer.MAX_VALUE).start();
        madeFirst.start();
        named("earlier").at(NOON.minusNanos(1)).priority(-1).start();
        replay.timer.advanceTo(NOON);
        assertThat(order).containsExactly("earlier", "high", "started first", "started last", "low");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-01-02T00:00:00Z", "2026-01-05T15:00:00Z", "2026-01-05T20:59:30Z"})
    void theClosingBarComesBeforeTheCloseHoweverEarlyTheServiceStarted(String start) {
        Replay day = new Replay(start);
        ExchangeCalendar xnys = Calendars.exchange("XNYS");
        day.schedule()
                .named("bar")
                .repeatIndefinitely(ofMinutes(1))
                .whileOpen(xnys)
                .includingClose()
                .start();
        day.schedule().named("close").atClose(xnys).start();
        day.advanceTo("2026-01-05T21:00:00Z");
        assertThat(day.runs.subList(day.runs.size() - 2, day.runs.size()))
                .extracting(run -> run.handle().name())
                .containsExactly("bar", "close");
    }

    @Test
    void theLatestRunsOfARestartKeepTheOrderToo() {
        Instant down = Instant.parse("2026-01-05T01:00:00Z");
        named("often").repeatIndefinitely(ofHours(1)).aligned().resumeFrom(down).start();
        named("seldom")
                .repeatIndefinitely(ofHours(4))
                .aligned()
                .resumeFrom(down)
                .priority(1)
                .start();
        replay.timer.advanceBy(Duration.ZERO);
        assertThat(order).containsExactly("seldom", "often");
    }

    @Test
    void aScheduleThatATaskStartsForThatInstantTakesItsPlaceAmongTheRest() {
        replay.scheduler
                .schedule(() -> named("new").at(NOON).priority(1).start())
                .at(NOON)
                .start();
        named("old").at(NOON).start();
        replay.timer.advanceTo(NOON);
        assertThat(order).containsExactly("new", "old");
    }

    @Test
    void aChangeOfCalendarThatMovesNothingLeavesTheWakeUpAlone() {
        LiveExchangeCalendar market = LiveExchangeCalendar.of(Calendars.exchange("XNYS"));
        named("first").atOpen(market).start();
        named("second").atOpen(market).start();
        market.addHoliday(LocalDate.of(2026, 3, 3), "far off");
        assertThat(replay.timer.stats().cancelled()).isZero();
        replay.timer.advanceBy(ofHours(12));
        assertThat(order).containsExactly("first", "second");
    }

    @Test
    void aTaskSeesWhatBecameOfThoseBeforeItAtItsInstant() {
        CompletableFuture<ScheduleEnd> awaited =
                named("awaited").at(NOON).start().completion();
        ScheduleHandle<Void> polled = named("polled").at(NOON).start();
        ScheduleHandle<Void> askedLate =
                named("asked late").repeat(ofHours(4), 1).aligned().start();
        ScheduleHandle<Void> daily = named("daily").at(LocalTime.NOON).start();
        ScheduleHandle<Void> cancelled = named("cancelled").at(LocalTime.NOON).start();
        ScheduleHandle<List<Object>> last = replay.scheduler
                .schedule(() -> List.<Object>of(
                        awaited.isDone(),
                        polled.isDone(),
                        askedLate.completion().isDone(),
                        daily.nextRun(),
                        cancelled.cancel() && cancelled.isDone()))
                .at(NOON)
                .start();
        replay.timer.advanceTo(NOON);
        assertThat(last.lastResult()).contains(List.of(true, true, true, Optional.of(NOON.plus(ofDays(1))), true));
    }

    @Test
    void aTaskCanCancelOrPauseALaterOneOfItsInstant() {
        ScheduleHandle<Void> cancelled = replay.schedule().at(NOON).start();
        ScheduleHandle<Void> paused = replay.schedule().at(NOON).start();
        replay.scheduler
                .schedule(() -> {
                    cancelled.cancel();
                    paused.pause();
                })
                .at(NOON)
                .priority(1)
                .start();
        replay.timer.advanceTo(NOON);
        assertThat(replay.runs).isEmpty();
        assertThat(replay.skipped()).containsExactly("1 PAUSED " + NOON);
    }

    @Test
    void aReplayStillGivesPlainTimersTheirTurnsAndStopsAtItsTarget() {
        named("tick").repeatIndefinitely(ofHours(1)).aligned().start();
        replay.timer.schedule(() -> order.add("between"), 90, MINUTES);
        replay.timer.schedule(() -> order.add("tie"), 180, MINUTES);
        replay.timer.advanceTo(NOON.minusNanos(1));
        assertThat(order).containsExactly("tick", "between", "tick", "tie", "tick");
        assertThat(replay.timer.clock().instant()).isEqualTo(NOON.minusNanos(1));
    }

    @Test
    void aSlowBatchLetsOtherTimersIn() {
        for (int i = 0; i < 3; i++) {
            replay.scheduler
                    .schedule(() -> {
                        order.add("run");
                        replay.timer.execute(() -> order.add("other"));
                        replay.timer.stepWallClock(ofMillis(2));
                    })
                    .at(NOON)
                    .start();
        }
        replay.timer.advanceBy(ofDays(1));
        assertThat(order).containsExactly("run", "other", "run", "other", "run", "other");
    }

    @Test
    void aStepBackInTheMiddleOfABatchPutsOffTheRest() {
        replay.scheduler
                .schedule(() -> replay.timer.stepWallClock(ofMinutes(-5)))
                .at(NOON)
                .start();
        replay.schedule().at(NOON).start();
        replay.timer.advanceBy(ofHours(5));
        assertThat(replay.started()).containsExactly(NOON);
    }

    @Test
    void aCrowdThatTakesManySlicesToPlanLosesNone() {
        Clock running = new SteppedClock(replay.timer.clock()) {
            @Override
            public Instant instant() {
                return super.instant().plusNanos(300_000L * readings.get());
            }
        };
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(replay.timer, running);
        List<Integer> runs = new ArrayList<>();
        IntStream.range(0, 1_000)
                .forEach(index -> scheduler
                        .schedule(() -> runs.add(index))
                        .at(LocalTime.NOON)
                        .start());
        replay.timer.advanceBy(ofHours(29));
        assertThat(runs)
                .isEqualTo(IntStream.range(0, 2_000)
                        .mapToObj(index -> index % 1_000)
                        .toList());
    }

    @Test
    void aScheduleThatHasHadItsLastRunIsCompleteToTheTasksAfterIt() {
        ScheduleHandle<Void> once = replay.schedule().at(NOON).start();
        replay.schedule().at(NOON).start();
        CompletableFuture<ScheduleEnd> ruled = replay.schedule()
                .following(after -> Optional.of(NOON).filter(after::isBefore))
                .start()
                .completion();
        ScheduleHandle<List<Object>> last = replay.scheduler
                .schedule(() -> List.<Object>of(
                        ruled.isDone(),
                        once.cancel(),
                        replay.scheduler.liveSchedules().size()))
                .at(NOON)
                .start();
        replay.timer.advanceTo(NOON);
        assertThat(last.lastResult()).contains(List.of(true, false, 1));
        assertThat(replay.ends).extracting(ScheduleEnd::reason).containsOnly(ScheduleEnd.Reason.COMPLETED);
    }
}
