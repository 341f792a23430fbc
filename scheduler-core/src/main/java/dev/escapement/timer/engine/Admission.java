package dev.escapement.timer.engine;

import java.util.concurrent.RejectedExecutionException;

/**
 * Counts the pending timers, and holds them to the limit. The count is the difference of totals that only grow, so that
 * the driver has one to itself and starts a task with no atomic step on a line that producers write.
 */
public final class Admission {
    /** Written by the driver alone. */
    final PaddedLong startedOnDriver = PaddedLong.of(0);

    final PaddedLong cancelled = PaddedLong.of(0);
    final PaddedLong releasedOtherwise = PaddedLong.of(0);

    /** Releases that a thread had no stack left to count. It is updated in place, since a call would overflow again. */
    volatile long releasedOnOverflow;

    private final PaddedLong admitted = PaddedLong.of(0);
    private final long maxPending;

    Admission(long maxPending) {
        this.maxPending = maxPending;
    }

    public static long checkLimit(long maxPending) {
        if (maxPending < 1) {
            throw new IllegalArgumentException(
                    "maxPending must be at least 1, but was " + maxPending + ". Leave it unset for no limit.");
        }
        return maxPending;
    }

    /** Counts one more pending timer and returns how many there have ever been, or zero at the limit. */
    long admit() {
        if (maxPending == Long.MAX_VALUE) {
            return admitted.incrementAndGet();
        }
        while (true) {
            long total = admitted.value;
            if (total - released() >= maxPending) {
                return 0;
            }
            if (admitted.compareAndSet(total, total + 1)) {
                return total + 1;
            }
        }
    }

    long pending() {
        // In this order a racing read can be too low but never too high, so it never shows more than the limit.
        long total = admitted.value;
        return Math.max(0, total - released());
    }

    private long released() {
        return startedOnDriver.value + cancelled.value + releasedOtherwise.value + releasedOnOverflow;
    }

    RejectedExecutionException fullRejection() {
        return new RejectedExecutionException("The timer is at its limit of maxPending(" + maxPending
                + "). Cancel the timers that are no longer needed, or raise the limit.");
    }

    static RejectedExecutionException shutDownRejection() {
        return new RejectedExecutionException("The timer has been shut down and accepts no more tasks.");
    }
}
