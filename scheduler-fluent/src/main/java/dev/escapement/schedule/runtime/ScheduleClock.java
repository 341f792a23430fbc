package dev.escapement.schedule.runtime;

import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.Times;
import java.time.Instant;

/**
 * One schedule's reading of the two clocks, on the axis of its {@link Plan}. Only the thread that holds the schedule may
 * take a reading, or use the last one.
 */
final class ScheduleClock {
    /** Less than this between the two clocks is noise, and would make equal intervals look unequal. */
    private static final long STEP_NS = 1_000_000;

    final Instant startTime;
    final boolean followsWallClock;

    /** The last reading, on the plan's axis. */
    Instant now;

    Instant wallNow;

    /** How far the wall clock has been stepped away from the plan's axis. */
    long shiftNs;

    /** What was left of the delay. No step of the wall clock shortens it. */
    long delayLeftNs;

    private final SchedulerRuntime runtime;
    private final long startNanoTime;
    private final long delayNs;

    ScheduleClock(SchedulerRuntime runtime, ScheduleSpec spec) {
        this.runtime = runtime;
        followsWallClock = spec.followsWallClock();
        delayNs = spec.delay() == null ? 0 : spec.delay().toNanos();
        delayLeftNs = delayNs;
        startTime = runtime.clock.instant();
        startNanoTime = runtime.monotonicClock.nanoTime();
        wallNow = startTime;
        now = startTime;
    }

    void read() {
        readBoth();
        if (!followsWallClock && hasStepped()) {
            // A pause between the two readings looks like a step, but not twice.
            readBoth();
            if (hasStepped()) {
                shiftNs = Times.nanosBetween(now, wallNow);
            }
        }
    }

    boolean hasReached(Instant time) {
        return delayLeftNs <= 0 && !now.isBefore(time);
    }

    /** Whether the wait for an instant is one for the wall clock, by the last reading. */
    boolean waitsOnWallClock(Instant time) {
        return followsWallClock && (delayLeftNs <= 0 || Times.nanosBetween(now, time) >= delayLeftNs);
    }

    /** For any other wait, when it ends on the {@link MonotonicClock}. */
    Instant monotonicTimeOf(Instant time) {
        long waitNs = followsWallClock ? delayNs : Math.max(delayNs, Times.nanosBetween(startTime, time));
        return runtime.monotonicClock.instantOf(startNanoTime).plusNanos(waitNs);
    }

    /** An instant of the wall clock on the plan's axis, by the last reading. */
    Instant fromWallTime(Instant wallTime) {
        return followsWallClock ? wallTime : now.plusNanos(Times.nanosBetween(wallNow, wallTime));
    }

    Occurrence onWallClock(Occurrence occurrence) {
        return shiftNs == 0
                ? occurrence
                : occurrence.as(occurrence.role(), occurrence.time().plusNanos(shiftNs));
    }

    /** The time on the plan's axis. Any thread may ask. */
    Instant peek() {
        return followsWallClock
                ? runtime.clock.instant()
                : startTime.plusNanos(runtime.monotonicClock.nanoTime() - startNanoTime);
    }

    /** The shift, given what {@link #peek} has just returned. Any thread may ask. */
    long peekShiftNs(Instant peeked) {
        long gapNs = followsWallClock ? 0 : Times.nanosBetween(peeked, runtime.clock.instant());
        return Math.abs(gapNs) > STEP_NS ? gapNs : 0;
    }

    private void readBoth() {
        long elapsedNs = runtime.monotonicClock.nanoTime() - startNanoTime;
        wallNow = runtime.clock.instant();
        now = followsWallClock ? wallNow : startTime.plusNanos(elapsedNs);
        delayLeftNs = delayNs - elapsedNs;
    }

    private boolean hasStepped() {
        return Math.abs(Times.nanosBetween(now, wallNow) - shiftNs) > STEP_NS;
    }
}
