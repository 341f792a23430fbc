package dev.escapement.timer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Entries that any thread has added or changed and that the wheel has yet to hear of.
 *
 * <p>It is a lock-free stack, which {@link Intake} reverses. A push is a single step, so a producer that is preempted hides
 * nobody else's entry. The consumer watches {@link #earliestNs} and not the stack, which leaves that cache line with
 * the producers until there is a reason to take it.
 */
abstract class Inbox extends Padded {
    /** The urgency of an entry that must be looked at before anything else runs. */
    static final long AT_ONCE = Long.MIN_VALUE;

    private static final VarHandle NEWEST = Handles.find(MethodHandles.lookup(), "newest", TimerEntry.class);

    private volatile @Nullable TimerEntry newest;

    static Inbox create() {
        return new WithTail();
    }

    abstract PaddedLong earliest();

    /** Adds an entry that is not in the inbox, to be looked at by the given time. */
    final void push(TimerEntry entry, long byNs) {
        TimerEntry head;
        do {
            head = newest;
            entry.nextInInbox = head;
        } while (!NEWEST.compareAndSet(this, head, entry));
        // After the push, pairing with the reset before the take: the entry is either taken or still announced.
        announce(byNs);
    }

    final void announce(long byNs) {
        PaddedLong earliest = earliest();
        long announcedNs = earliest.get();
        while (byNs < announcedNs && !earliest.compareAndSet(announcedNs, byNs)) {
            announcedNs = earliest.get();
        }
    }

    /** Nothing in the inbox needs attention before this time. */
    final long earliestNs() {
        return earliest().get();
    }

    /** Forgets the announcements, and returns the earliest. {@link #takeAll} must follow. */
    final long resetEarliest() {
        return earliestNs() == Nanos.NEVER ? Nanos.NEVER : earliest().getAndSet(Nanos.NEVER);
    }

    /** Empties the inbox and returns its newest entry, which links to the older ones. One consumer at a time. */
    final @Nullable TimerEntry takeAll() {
        return newest == null ? null : (TimerEntry) NEWEST.getAndSet(this, (TimerEntry) null);
    }

    @SuppressWarnings("unused")
    private static final class WithTail extends Inbox {
        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;
        private final PaddedLong earliest = PaddedLong.of(Nanos.NEVER);

        @Override
        PaddedLong earliest() {
            return earliest;
        }
    }
}
