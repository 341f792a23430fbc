package dev.escapement.timer.engine;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Moves entries from the inbox to where they belong, in order of arrival and in steps short enough to delay no timer.
 * All but {@link #countBatch} needs the lock of {@link PendingTimers}.
 *
 * <p>A full batch of new timers, of moves or of cancellations wakes the driver. While traffic is heavy the driver visits
 * on a timer instead, which spares producers a system call and leaves the inbox's cache line with them. If it leaves
 * {@link #MAX_UNANSWERED_BATCHES} unanswered, as it does while a task blocks it, the producer does the work itself.
 * That bounds the cancelled entries that are kept in memory.
 */
final class InboxDrainer {
    static final int BATCH = 1024;
    static final int MAX_UNANSWERED_BATCHES = 128;

    private static final int ENTRIES_PER_STEP = 32;
    private static final long VISIT_PERIOD_NS = 3_000_000;

    private final Inbox inbox;
    private final Placements placements;
    private final AtomicInteger unansweredBatches = new AtomicInteger();

    /** Taken from the inbox, newest first; then reversed. They are fields so that an error in mid-drain loses nothing. */
    private @Nullable TimerEntry newestFirst;

    private @Nullable TimerEntry oldestFirst;

    /** Nothing in those two lists needs attention before this, unless the inbox still announces it. */
    private long takenEarliestNs = Nanos.NEVER;

    private boolean tookBatch;
    private volatile long nextVisitNs = Nanos.NEVER;

    InboxDrainer(Inbox inbox, Placements placements) {
        this.inbox = inbox;
        this.placements = placements;
    }

    /** Counts one more full batch, and returns whether the caller must clear the backlog. Any thread may call this. */
    boolean countBatch() {
        return unansweredBatches.incrementAndGet() >= MAX_UNANSWERED_BATCHES;
    }

    long takenEarliestNs() {
        return takenEarliestNs;
    }

    /** When the driver will look again unasked. It is {@link Nanos#NEVER} unless traffic is heavy. */
    long nextVisitNs() {
        return nextVisitNs;
    }

    /** For the driver. Does a little, and returns whether there is more to do at once. */
    boolean step(long nowNs) {
        boolean resumed = hasTaken();
        if (!resumed) {
            long visitNs = nextVisitNs;
            // Between visits the inbox is left alone, unless the driver's next wait depends on what is in it.
            if (visitNs != Nanos.NEVER && nowNs < visitNs && inbox.earliestNs().value >= visitNs) {
                return false;
            }
            take(true);
            if (tookBatch) {
                nextVisitNs = Nanos.after(nowNs, VISIT_PERIOD_NS);
            } else if (visitNs <= nowNs) {
                nextVisitNs = Nanos.NEVER;
            }
            tookBatch = false;
        }
        work(ENTRIES_PER_STEP);
        return resumed || hasTaken();
    }

    void drain(boolean byDriver) {
        work(Long.MAX_VALUE);
        take(byDriver);
        work(Long.MAX_VALUE);
    }

    private boolean hasTaken() {
        return newestFirst != null || oldestFirst != null;
    }

    private void take(boolean byDriver) {
        if (unansweredBatches.get() != 0) {
            unansweredBatches.set(0);
            tookBatch = true;
            placements.requestSweep();
        }
        if (byDriver) {
            takenEarliestNs = inbox.resetEarliest();
        }
        newestFirst = inbox.takeAll();
    }

    private void work(long limit) {
        long done = reverse(limit);
        TimerEntry next = oldestFirst;
        try {
            for (; next != null && done < limit; done++) {
                placements.reserveFor(next);
                TimerEntry entry = next;
                // Read before leaveInbox, after which another thread may push the entry again.
                next = entry.nextInInbox;
                entry.nextInInbox = null;
                entry.leaveInbox();
                placements.place(entry);
            }
        } finally {
            oldestFirst = next;
        }
        if (!hasTaken()) {
            takenEarliestNs = Nanos.NEVER;
        }
    }

    private long reverse(long limit) {
        TimerEntry entry = newestFirst;
        TimerEntry reversed = oldestFirst;
        long done = 0;
        for (; entry != null && done < limit; done++) {
            TimerEntry older = entry.nextInInbox;
            if (entry.isStale()) {
                // A future that the user keeps must not keep its neighbours.
                entry.nextInInbox = null;
            } else {
                entry.nextInInbox = reversed;
                reversed = entry;
            }
            entry = older;
        }
        newestFirst = entry;
        oldestFirst = reversed;
        return done;
    }
}
