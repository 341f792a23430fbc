package dev.escapement.timer;

import java.util.concurrent.RejectedExecutionException;

/**
 * The number of pending timers, the shutdown flag and a count of inbox traffic, in one word, so that one atomic step
 * counts a timer and says what else there is to do. The static methods read a word that another method returned.
 */
final class Admission {
    /** Inbox traffic is checked once in this many entries. */
    static final int BATCH = 1024;

    static final long UNLIMITED = (1L << 38) - 1;

    private static final long PENDING_MASK = UNLIMITED;
    private static final long SHUT_DOWN = 1L << 38;
    private static final long ONE_MESSAGE = 1L << 39;

    private final PaddedLong word = PaddedLong.of(0);
    private final long maxPending;

    Admission(long maxPending) {
        this.maxPending = Math.min(maxPending, UNLIMITED);
    }

    static long checkLimit(long maxPending) {
        if (maxPending < 1) {
            throw new IllegalArgumentException(
                    "maxPending must be at least 1, but was " + maxPending + ". Leave it unset for no limit.");
        }
        return maxPending;
    }

    /** Counts one more pending timer and its inbox message, or throws at the limit. */
    long admit() {
        if (maxPending == UNLIMITED) {
            return word.addAndGet(1 + ONE_MESSAGE);
        }
        while (true) {
            long current = word.get();
            if (pending(current) >= maxPending) {
                throw new RejectedExecutionException("The timer is at its limit of maxPending(" + maxPending
                        + "). Cancel the timers that are no longer needed, or raise the limit.");
            }
            long admitted = current + 1 + ONE_MESSAGE;
            if (word.compareAndSet(current, admitted)) {
                return admitted;
            }
        }
    }

    long record(boolean message, boolean release) {
        return word.addAndGet((message ? ONE_MESSAGE : 0) - (release ? 1 : 0));
    }

    /** From now on, whoever releases the last pending timer sees that it may be time to terminate. */
    void shutDown() {
        long current;
        do {
            current = word.get();
        } while (!word.compareAndSet(current, current | SHUT_DOWN));
    }

    long current() {
        return word.get();
    }

    static long pending(long word) {
        return word & PENDING_MASK;
    }

    static boolean isShutDown(long word) {
        return (word & SHUT_DOWN) != 0;
    }

    static boolean completesBatch(long word) {
        return (word & ((BATCH - 1) * ONE_MESSAGE)) == 0;
    }

    static RejectedExecutionException shutDownRejection() {
        return new RejectedExecutionException("The timer has been shut down and accepts no more tasks.");
    }
}
