package dev.escapement.schedule;

import java.time.Instant;

/**
 * One schedule's reading of the two clocks, on the axis of its {@link Plan}. Only the thread that holds the schedule's
 * {@link Turn} may take a reading.
 */
final class ScheduleClock {
    /** Less than this between the two clocks is noise, and would make equal intervals look unequal. */
    private static final long STEP_NS = 1_000_000;

    private static final long SLOW_READING_NS = 2_000;

    final Instant startTime;

    private final SchedulerContext context;
    private final boolean followsWallClock;
    private final long startNanoTime;
    private final long delayNs;

    private long elapsedNs;
    private Instant wallNow;
    private Instant now;
    private long wallShiftNs;

    ScheduleClock(SchedulerContext context, Settings settings) {
        this.context = context;
        followsWallClock = settings.followsWallClock();
        delayNs = settings.delay == null ? 0 : settings.delay.toNanos();
        startTime = context.clock.instant();
        startNanoTime = context.nanoTime.getAsLong();
        wallNow = startTime;
        now = startTime;
    }

    void read() {
        readBoth();
        if (!followsWallClock && hasStepped()) {
            // A pause between the two readings looks like a step, but not twice.
            readBoth();
            if (hasStepped()) {
                wallShiftNs = Times.nanosBetween(now, wallNow);
            }
        }
    }

    /** Takes a reading, and says what the monotonic clock will read at an instant, or in 73 years if that is sooner. */
    long nanoTimeOf(Instant due) {
        read();
        if (followsWallClock && context.nanoTime.getAsLong() - startNanoTime - elapsedNs > SLOW_READING_NS) {
            // The wake-up would be early by as much, and working out another just then would make the run late.
            read();
        }
        long waitNs = remainingNs(due);
        if (followsWallClock) {
            context.wallClock.waitingFrom(startNanoTime + elapsedNs, wallNow);
        }
        // If the wall clock was read late, this is early, which only costs another wait.
        return startNanoTime + elapsedNs + Math.max(0, Math.min(waitNs, Long.MAX_VALUE / 4));
    }

    long remainingNs(Instant due) {
        return Math.max(Times.nanosBetween(now, due), delayNs - elapsedNs);
    }

    Instant now() {
        return now;
    }

    Instant wallNow() {
        return wallNow;
    }

    /** How far the wall clock has been stepped away from the plan's axis. */
    long wallShiftNs() {
        return wallShiftNs;
    }

    Occurrence onWallClock(Occurrence occurrence) {
        return wallShiftNs == 0 ? occurrence : new Occurrence(occurrence.time().plusNanos(wallShiftNs));
    }

    /** What the wall clock will read at an instant of the plan. Any thread may ask. */
    Instant predictWallTime(Instant due) {
        if (followsWallClock) {
            return due;
        }
        Instant steadyNow = startTime.plusNanos(context.nanoTime.getAsLong() - startNanoTime);
        long shiftNs = Times.nanosBetween(steadyNow, context.clock.instant());
        return Math.abs(shiftNs) > STEP_NS ? due.plusNanos(shiftNs) : due;
    }

    private void readBoth() {
        elapsedNs = context.nanoTime.getAsLong() - startNanoTime;
        wallNow = context.clock.instant();
        now = followsWallClock ? wallNow : startTime.plusNanos(elapsedNs);
    }

    private boolean hasStepped() {
        return Math.abs(Times.nanosBetween(now, wallNow) - wallShiftNs) > STEP_NS;
    }
}
