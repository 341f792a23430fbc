package dev.escapement.races;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.LiveBusinessCalendar;
import dev.escapement.schedule.DateRule;
import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.Schedule;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Skip;
import dev.escapement.testing.Race;
import dev.escapement.timer.TimerRaces;
import dev.escapement.timer.VirtualTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The timer's races, and those of a schedule's handle and calendar against its run. */
public final class Races {
    private static final LocalDate DAY = LocalDate.of(1970, 1, 1);
    private static final BusinessCalendar TWO_DAYS = Calendars.builder("TWO", ZoneOffset.UTC)
            .covering(DAY, DAY.plusDays(40))
            .buildBusiness();

    private final VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH);
    private final AtomicInteger skips = new AtomicInteger();
    private final AtomicInteger ends = new AtomicInteger();

    private Races() {}

    public static Map<String, Supplier<Race>> all() {
        Map<String, Supplier<Race>> races = new LinkedHashMap<>(TimerRaces.all());
        races.put("handle cancel/run", () -> new Races().cancelAgainstRun());
        races.put("handle pause/run", () -> new Races().pauseAgainstRun());
        races.put("calendar/run", () -> new Races().closureAgainstRun());
        return races;
    }

    private ScheduleHandle<Void> start(UnaryOperator<Schedule<Void>> when) {
        Schedule<Void> schedule = new ScheduledExecutorServiceScheduler(timer)
                .schedule(() -> {})
                .withExecutionListener(new ExecutionListener() {
                    @Override
                    public void onSkip(Skip skip) {
                        skips.incrementAndGet();
                    }

                    @Override
                    public void onEnd(ScheduleEnd end) {
                        ends.incrementAndGet();
                    }
                });
        return when.apply(schedule).start();
    }

    private void runWhatIsDue() {
        timer.advanceBy(Duration.ZERO);
    }

    private Race cancelAgainstRun() {
        ScheduleHandle<Void> handle = start(schedule -> schedule.repeatIndefinitely(Duration.ofHours(1)));
        return new Race(
                this::runWhatIsDue,
                handle::cancel,
                () -> ends.get() == 1 && handle.runCount() <= 1 && timer.pendingCount() == 0);
    }

    private Race pauseAgainstRun() {
        ScheduleHandle<Void> handle = start(schedule -> schedule.repeatIndefinitely(Duration.ofHours(1)));
        return new Race(
                this::runWhatIsDue,
                () -> {
                    handle.pause();
                    handle.resume();
                },
                () -> handle.runCount() + skips.get() == 1 && timer.pendingCount() == 1);
    }

    /** Friday is closed while Thursday's run is under way, and its successor is being worked out. */
    private Race closureAgainstRun() {
        LiveBusinessCalendar live = LiveBusinessCalendar.of(TWO_DAYS);
        ScheduleHandle<Void> handle = start(schedule -> schedule.at(Instant.EPOCH)
                .repeatIndefinitely(Duration.ofDays(1))
                .on(DateRule.businessDays(live)));
        return new Race(this::runWhatIsDue, () -> live.addHoliday(DAY.plusDays(1), "closed"), () -> {
            runWhatIsDue();
            return handle.runCount() == 1
                    && handle.nextRun().equals(Optional.of(Instant.parse("1970-01-05T00:00:00Z")))
                    && timer.pendingCount() == 1;
        });
    }
}
