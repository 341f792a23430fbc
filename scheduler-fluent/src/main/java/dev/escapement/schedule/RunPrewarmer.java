package dev.escapement.schedule;

import dev.escapement.timer.VirtualTimer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Empty schedules on virtual time, one set for the JVM. A daily task always meets cold code, and would otherwise wait at
 * its deadline while the way to it was loaded, linked and fetched. Thread-safe.
 */
final class RunPrewarmer {
    private static final Duration BEAT = Duration.ofMillis(1);

    /** Enough runs for the JIT's first compiler. */
    private static final int FIRST_BEATS = 50;

    private static final VirtualTimer TIMER = newTimer();
    private static final AtomicBoolean IN_USE = new AtomicBoolean();

    private RunPrewarmer() {}

    /** Calling this initialises the class, which takes too long to do near a deadline. */
    static void load() {}

    /** Goes the way of a run, with the real schedule's own clocks and plan where they run none of the user's code. */
    static void dryRun(SchedulerContext context, Plan plan, @Nullable Occurrence due) {
        if (IN_USE.compareAndSet(false, true)) {
            try {
                TIMER.advanceBy(BEAT);
            } finally {
                IN_USE.set(false);
            }
        }
        if (context.hasSystemClocks()) {
            new ScheduleClock(context, plan.settings).read();
        }
        if (due != null) {
            plan.isPastTheEnd(due.time());
            plan.tooLate(due, due.time());
        }
    }

    private static VirtualTimer newTimer() {
        VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH);
        SchedulerContext context = new SchedulerContext(timer, timer.clock(), null);
        // Two classes of each kind, so that no call site need be patched for the user's.
        start(context, Job.ofRunnable(() -> {}), false);
        start(context, Job.ofRunnable(() -> {}), true);
        start(context, Job.ofCallable(Instant::now), false);
        start(context, Job.ofCallable(Clock.systemUTC()::instant), true);
        start(context, Job.ofRunTask(run -> {}), false);
        start(context, Job.ofRunTask(run -> {}), true);
        timer.advanceBy(BEAT.multipliedBy(FIRST_BEATS));
        return timer;
    }

    private static <T> void start(SchedulerContext context, Job<T> job, boolean withOptions) {
        Settings settings = new Settings(0, ZoneOffset.UTC);
        settings.interval = BEAT;
        if (withOptions) {
            settings.aligned = true;
            settings.exclusions = Schedule.EMPTY_EXCLUSIONS;
            settings.listeners.add(new ExecutionListener() {});
        }
        new LiveSchedule<>(context, settings, job).start();
    }
}
