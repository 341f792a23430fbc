package dev.escapement.timer.engine;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Entries that any thread has added or moved and that the wheel has yet to hear of.
 *
 * <p>It is a lock-free stack, which {@link InboxDrainer} reverses. A push is a single step, so a producer that is
 * preempted hides nobody else's entry. The driver watches {@link #earliestNs} and not the stack, which leaves that cache
 * line with the producers until there is a reason to take it.
 */
abstract class Inbox extends Padded {
    /** The urgency of what must be looked at before anything else runs. */
    static final long AT_ONCE = Long.MIN_VALUE;

    private static final AtomicReferenceFieldUpdater<Inbox, @Nullable TimerEntry> NEWEST =
            AtomicReferenceFieldUpdater.newUpdater(Inbox.class, TimerEntry.class, "newest");

    private volatile @Nullable TimerEntry newest;

    static Inbox create() {
        return new WithTail();
    }

    /**
     * Nothing that has been pushed needs attention before this time. Only the driver resets it, so it also warns the
     * driver of entries that another thread has moved on to the wheel.
     */
    abstract PaddedLong earliestNs();

    /** Adds an entry that is not in the inbox. {@link #announce} must follow. */
    final void push(TimerEntry entry) {
        TimerEntry head;
        do {
            head = newest;
            entry.nextInInbox = head;
        } while (!NEWEST.compareAndSet(this, head, entry));
    }

    /** After the push, pairing with the reset before the take: the entry is either taken or still announced. */
    final void announce(long byNs) {
        PaddedLong earliest = earliestNs();
        long announcedNs = earliest.value;
        while (byNs < announcedNs && !earliest.compareAndSet(announcedNs, byNs)) {
            announcedNs = earliest.value;
        }
    }

    /** Forgets the announcements, and returns the earliest. {@link #takeAll} must follow. */
    final long resetEarliest() {
        return earliestNs().value == Nanos.NEVER ? Nanos.NEVER : earliestNs().getAndSet(Nanos.NEVER);
    }

    /** Empties the inbox and returns its newest entry, which links to the older ones. One consumer at a time. */
    final @Nullable TimerEntry takeAll() {
        return newest == null ? null : NEWEST.getAndSet(this, null);
    }

    @SuppressWarnings("unused")
    private static final class WithTail extends Inbox {
        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;
        private final PaddedLong earliestNs = PaddedLong.of(Nanos.NEVER);

        @Override
        PaddedLong earliestNs() {
            return earliestNs;
        }
    }
}
