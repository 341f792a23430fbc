package dev.escapement.schedule;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.LiveBusinessCalendar;
import dev.escapement.testing.Race;
import dev.escapement.timer.VirtualTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The races of a schedule's handle and calendar against its run. */
public final class ScheduleRaces {
    private static final LocalDate DAY = LocalDate.of(1970, 1, 1);
    private static final BusinessCalendar WEEK = Calendars.builder("WEEK", ZoneOffset.UTC)
            .covering(DAY, DAY.plusDays(6))
            .buildBusiness();

    private final VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH);
    private final Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
    private final AtomicInteger skips = new AtomicInteger();
    private final AtomicInteger ends = new AtomicInteger();

    private ScheduleRaces() {}

    public static Map<String, Supplier<Race>> all() {
        Map<String, Supplier<Race>> races = new LinkedHashMap<>();
        races.put("handle cancel/run", () -> new ScheduleRaces().cancelAgainstRun());
        races.put("handle pause/run", () -> new ScheduleRaces().pauseAgainstRun());
        races.put("calendar/run", () -> new ScheduleRaces().closureAgainstRun());
        races.put("calendar/plan", () -> new ScheduleRaces().closureDuringPlanning());
        races.put("start/start", () -> new ScheduleRaces().twoStarts());
        races.put("start/run", () -> new ScheduleRaces().startAgainstRun());
        races.put("start/cancel", () -> new ScheduleRaces().startAgainstCancel());
        races.put("completion/run", () -> new ScheduleRaces().completionAgainstRun());
        races.put("runNow/last run", () -> new ScheduleRaces().extraAgainstLastRun());
        races.put("cancel/retry", () -> new ScheduleRaces().cancelAgainstFailure());
        races.put("successor/end", () -> new ScheduleRaces().successorAgainstEnd());
        races.put("successor/run", () -> new ScheduleRaces().successorAgainstNextRun());
        return races;
    }

    private ScheduleHandle<Void> start(UnaryOperator<Schedule<Void>> when) {
        return start(() -> {}, when);
    }

    private ScheduleHandle<Void> start(Runnable task, UnaryOperator<Schedule<Void>> when) {
        Schedule<Void> schedule = scheduler.schedule(task).withExecutionListener(new ExecutionListener() {
            @Override
            public void onFailure(Run run, Throwable failure) {}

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

    private Race twoStarts() {
        return new Race(
                () -> start(schedule -> schedule.at(Instant.EPOCH.plusSeconds(2))),
                () -> start(schedule -> schedule.at(Instant.EPOCH.plusSeconds(1))),
                () -> {
                    boolean oneWakeUp = timer.pendingCount() == 1;
                    timer.advanceBy(Duration.ofSeconds(1));
                    return oneWakeUp && ends.get() == 1;
                });
    }

    private Race startAgainstRun() {
        start(schedule -> schedule.at(Instant.EPOCH));
        return new Race(
                this::runWhatIsDue,
                () -> start(schedule -> schedule.at(Instant.EPOCH).priority(1)),
                () -> {
                    runWhatIsDue();
                    return ends.get() == 2 && timer.pendingCount() == 0;
                });
    }

    private Race startAgainstCancel() {
        ScheduleHandle<Void> first = start(schedule -> schedule.at(Instant.EPOCH));
        return new Race(first::cancel, () -> start(schedule -> schedule.at(Instant.EPOCH.plusSeconds(1))), () -> {
            timer.advanceBy(Duration.ofSeconds(1));
            return ends.get() == 2;
        });
    }

    private Race completionAgainstRun() {
        ScheduleHandle<Void> once = start(schedule -> schedule.at(Instant.EPOCH));
        AtomicReference<Future<ScheduleEnd>> end = new AtomicReference<>();
        return new Race(
                this::runWhatIsDue,
                () -> end.set(once.completion()),
                () -> end.get().isDone() && ends.get() == 1);
    }

    private Race extraAgainstLastRun() {
        AtomicInteger extras = new AtomicInteger();
        ScheduleHandle<Void> once = scheduler
                .scheduleWithRun(run -> extras.addAndGet(run.isExtra() ? 1 : 0))
                .at(Instant.EPOCH)
                .start();
        AtomicBoolean accepted = new AtomicBoolean();
        return new Race(this::runWhatIsDue, () -> accepted.set(once.runNow()), () -> {
            runWhatIsDue();
            return extras.get() == (accepted.get() ? 1 : 0) && once.runCount() == 1 && once.isDone();
        });
    }

    /** A retry that was announced is reported as dropped. */
    private Race cancelAgainstFailure() {
        AtomicInteger announced = new AtomicInteger();
        RuntimeException down = new IllegalStateException("down");
        ScheduleHandle<Void> handle = start(
                () -> {
                    throw down;
                },
                schedule -> schedule.retry(1, Duration.ofHours(1)).withExecutionListener(new ExecutionListener() {
                    @Override
                    public void onFailure(Run run, Throwable failure) {
                        announced.addAndGet(run.willRetry() ? 1 : 0);
                    }

                    @Override
                    public void onSkip(Skip skip) {}
                }));
        return new Race(
                this::runWhatIsDue,
                handle::cancel,
                () -> ends.get() == 1 && skips.get() == announced.get() && timer.pendingCount() == 0);
    }

    private Race successorAgainstEnd() {
        ScheduleHandle<Void> first = start(schedule -> schedule.delay(Duration.ofHours(1)));
        return new Race(
                first::cancel,
                () -> start(schedule -> schedule.after(first)),
                () -> ends.get() == 2 && timer.pendingCount() == 0);
    }

    /** The predecessor makes its last run on a pool, while the successor follows the one before. */
    private Race successorAgainstNextRun() {
        Queue<Runnable> pool = new ArrayDeque<>();
        ScheduleHandle<Void> first =
                start(schedule -> schedule.repeat(Duration.ofHours(1), 2).withExecutor(pool::add));
        ScheduleHandle<Void> second = start(schedule -> schedule.after(first).withExecutor(pool::add));
        runWhatIsDue();
        pool.remove().run();
        timer.advanceBy(Duration.ofHours(1));
        return new Race(pool.remove(), pool.remove(), () -> {
            for (runWhatIsDue(); !pool.isEmpty(); runWhatIsDue()) {
                pool.remove().run();
            }
            return second.runCount() == 2 && ends.get() == 2;
        });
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

    /** The narrowest window, held open: Friday is closed just after the plan has found it open. */
    private Race closureDuringPlanning() {
        LiveBusinessCalendar live = LiveBusinessCalendar.of(WEEK);
        AtomicInteger step = new AtomicInteger();
        DateRule pausing = DateRule.of("any day", date -> {
            if (date.isAfter(DAY) && step.compareAndSet(0, 1)) {
                spinUntil(step, 2);
            }
            return true;
        });
        Runnable close = () -> {
            spinUntil(step, 1);
            live.addHoliday(DAY.plusDays(1), "closed");
            step.set(2);
        };
        return closure(DateRule.businessDays(live).and(pausing), close);
    }

    private static void spinUntil(AtomicInteger step, int wanted) {
        while (step.get() < wanted) {
            Thread.onSpinWait();
        }
    }

    /** Friday is closed at any point of Thursday's run. */
    private Race closureAgainstRun() {
        LiveBusinessCalendar live = LiveBusinessCalendar.of(WEEK);
        return closure(DateRule.businessDays(live), () -> live.addHoliday(DAY.plusDays(1), "closed"));
    }

    private Race closure(DateRule days, Runnable close) {
        ScheduleHandle<Void> handle = start(schedule -> schedule.at(Instant.EPOCH)
                .repeatIndefinitely(Duration.ofDays(1))
                .on(days)
                .until(Instant.EPOCH.plus(Duration.ofDays(5))));
        return new Race(this::runWhatIsDue, close, () -> {
            runWhatIsDue();
            // A wake-up for Friday would show that the change was missed, which nextRun does not.
            long fired = timer.stats().fired();
            timer.advanceBy(Duration.ofDays(2));
            return handle.runCount() == 1
                    && timer.stats().fired() == fired
                    && handle.nextRun().equals(Optional.of(Instant.parse("1970-01-05T00:00:00Z")))
                    && timer.pendingCount() == 1;
        });
    }
}
