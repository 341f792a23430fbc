package dev.escapement.timer;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What {@link Engine} needs of a timer. The one object is the wheel entry, the inbox link and the user's handle. */
abstract class TimerEntry extends WheelEntry {
    /** Where an entry belongs. */
    enum Place {
        WHEEL,
        /** Handed to an executor, or running on a thread other than the driver's. */
        IN_FLIGHT,
        NOWHERE
    }

    final Engine engine;

    /** Written before the push that publishes it, and read after the take. */
    @Nullable
    TimerEntry nextInInbox;

    TimerEntry(Engine engine) {
        this.engine = engine;
    }

    /**
     * Leaves the inbox, so that the next change is announced afresh, and says where the entry belongs. Called under
     * the lock, with the entry on no list; for the wheel, it brings {@link #deadline} up to date.
     */
    abstract Place leaveInbox();

    /** Whether the entry has changed its time without a visit to the inbox, as only an alarm does. */
    boolean isOutOfPlace() {
        return false;
    }

    /** Called under the lock for an entry that was out of place, and is now on no list. */
    Place replace() {
        return Place.WHEEL;
    }

    /** Whether the entry is over for good, so that it needs no place in the order of arrival. */
    abstract boolean isRetired();

    /**
     * Called under the lock when the entry has come off the wheel as due. Returns {@code IN_FLIGHT} if the caller
     * must now start it, or else where it belongs.
     */
    abstract Place claim(boolean forExecutor);

    /** The user's task if the entry is waiting; otherwise anything. Only a hint. */
    abstract @Nullable Object peekTask();

    /** Runs a claimed entry on the driver's thread, and returns the user's task, for naming it. */
    abstract Object runClaimed();

    /** Gives a claimed entry to an executor, and returns the user's task, for naming it. */
    abstract Object handTo(Executor executor);

    /** Whether the entry would outlive a shutdown, by running again and again. */
    abstract boolean isPeriodic();

    /** Whether the entry has yet to start and is due after the given time. */
    abstract boolean waitsBeyond(long timeNs);

    abstract boolean isRunningOn(Thread thread);

    /** Prevents any further run, without interrupting; returns whether that changed anything. */
    abstract boolean drop();

    /** Gives the entry up if it has not started, and returns what {@code shutdownNow} should list for it. */
    abstract @Nullable Runnable surrender();

    abstract void interruptIfRunning();

    /** Fails the entry, unless it has started, because it can no longer be run. */
    abstract void abandon(Throwable cause);
}
