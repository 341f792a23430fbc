package dev.escapement.timer;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves entries from the inbox to where they belong, in order of arrival and in steps short enough to delay no timer.
 * All but {@link #countBatch} needs the agenda's lock.
 *
 * <p>A full batch in the inbox wakes the driver. While traffic is heavy the driver visits on a timer instead, which
 * spares producers a system call and leaves the inbox's cache line with them. If it leaves
 * {@link #MAX_UNANSWERED_BATCHES} unanswered, as it does while a task blocks it, the producer drains the inbox itself.
 * That bounds the cancelled entries that are kept in memory.
 */
final class Intake {
    static final int MAX_UNANSWERED_BATCHES = 128;

    private static final int ENTRIES_PER_STEP = 32;
    private static final long VISIT_PERIOD_NS = 3_000_000;

    enum Backlog {
        /** The driver will come for it unasked. */
        EXPECTED,
        UNEXPECTED,
        OVERDUE
    }

    private final Inbox inbox;
    private final Wheel wheel;
    private final BiConsumer<TimerEntry, TimerEntry.Place> placer;
    private final AtomicInteger unansweredBatches = new AtomicInteger();

    /** Taken from the inbox, newest first; then reversed. They are fields so that an error in mid-drain loses nothing. */
    private @Nullable TimerEntry newestFirst;

    private @Nullable TimerEntry oldestFirst;

    /** Nothing in those two lists needs attention before this. */
    private long takenEarliestNs = Nanos.NEVER;

    private boolean tookBatch;
    private volatile long nextVisitNs = Nanos.NEVER;

    Intake(Inbox inbox, Wheel wheel, BiConsumer<TimerEntry, TimerEntry.Place> placer) {
        this.inbox = inbox;
        this.wheel = wheel;
        this.placer = placer;
    }

    /** Counts one more full batch. Any thread may call this. */
    Backlog countBatch() {
        if (unansweredBatches.incrementAndGet() >= MAX_UNANSWERED_BATCHES) {
            return Backlog.OVERDUE;
        }
        return nextVisitNs == Nanos.NEVER ? Backlog.UNEXPECTED : Backlog.EXPECTED;
    }

    /** Nothing that has yet to be placed needs attention before this. */
    long earliestNs() {
        return Math.min(takenEarliestNs, inbox.earliestNs());
    }

    /** When the driver must look again unasked. */
    long nextVisitNs() {
        return nextVisitNs;
    }

    /** Does a little, and returns whether there is more to do at once. */
    boolean step(long nowNs) {
        boolean resumed = hasTaken();
        if (!resumed) {
            long visitNs = nextVisitNs;
            // Between visits the inbox is left alone, unless the driver's next wait depends on what is in it.
            if (visitNs != Nanos.NEVER && nowNs < visitNs && inbox.earliestNs() >= visitNs) {
                return false;
            }
            take();
            if (tookBatch) {
                tookBatch = false;
                nextVisitNs = Nanos.after(nowNs, VISIT_PERIOD_NS);
            } else if (visitNs <= nowNs) {
                nextVisitNs = Nanos.NEVER;
            }
        }
        work(ENTRIES_PER_STEP);
        return resumed || hasTaken();
    }

    void drain() {
        work(Long.MAX_VALUE);
        take();
        work(Long.MAX_VALUE);
    }

    private boolean hasTaken() {
        return newestFirst != null || oldestFirst != null;
    }

    private void take() {
        if (unansweredBatches.get() != 0) {
            unansweredBatches.set(0);
            tookBatch = true;
        }
        takenEarliestNs = inbox.resetEarliest();
        newestFirst = inbox.takeAll();
    }

    private void work(long limit) {
        long done = reverse(limit);
        TimerEntry next = oldestFirst;
        try {
            for (; next != null && done < limit; done++) {
                wheel.reserveForOneInsertion();
                TimerEntry entry = next;
                // Read before leaveInbox, after which another thread may push the entry again.
                next = entry.nextInInbox;
                entry.nextInInbox = null;
                unlink(entry);
                placer.accept(entry, entry.leaveInbox());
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
            if (entry.isRetired()) {
                // A future that the user keeps must not keep its neighbours.
                entry.nextInInbox = null;
                unlink(entry);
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

    private void unlink(TimerEntry entry) {
        if (entry.isLinked()) {
            wheel.remove(entry);
        }
    }
}
