package dev.escapement.timer.engine;

import static dev.escapement.timer.engine.TaskState.HELD;
import static dev.escapement.timer.engine.TaskState.INTERRUPTED;
import static dev.escapement.timer.engine.TaskState.INTERRUPTING;
import static dev.escapement.timer.engine.TaskState.ON_DRIVER;
import static dev.escapement.timer.engine.TaskState.QUEUED;
import static dev.escapement.timer.engine.TaskState.RUNNING;
import static dev.escapement.timer.engine.TaskState.has;
import static dev.escapement.timer.engine.TaskState.outcome;
import static dev.escapement.timer.engine.TaskState.phase;
import static dev.escapement.timer.engine.TaskState.withPhase;
import static java.util.Objects.requireNonNull;

import dev.escapement.timer.wheel.WheelEntry;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Engine} needs of a task or an alarm, and the part that they share: which thread is running the entry, and
 * how that thread is interrupted. The one object is the wheel's entry, the inbox's link and the user's future.
 */
abstract class TimerEntry extends WheelEntry {
    /** Results of {@link #choosePlace} besides a time. */
    static final long IN_FLIGHT = -1;

    static final long NOWHERE = -2;

    static final AtomicIntegerFieldUpdater<TimerEntry> STATE =
            AtomicIntegerFieldUpdater.newUpdater(TimerEntry.class, "state");

    final Engine engine;

    /** See {@link TaskState}. */
    volatile int state;

    /** When the run that is in the wheel was asked for. Its place there is never earlier. */
    long deadlineNs;

    /**
     * A future's task while it waits, the thread while it runs off the driver, and then the result or failure. One
     * field for the three keeps a timer to 40 bytes. Each write is published by the change of state that follows it.
     */
    @Nullable
    Object payload;

    /** Written before the push that publishes it, and read after the take. */
    @Nullable
    TimerEntry nextInInbox;

    TimerEntry(Engine engine, int flags) {
        this.engine = engine;
        // No fence: the push to the inbox publishes it.
        STATE.lazySet(this, flags);
    }

    /** Called under the lock: the time at which the wheel should hold the entry, or else where it belongs. */
    abstract long choosePlace();

    /** Whether the entry can be started from a place that it was given, once that time has come. */
    abstract boolean isWaitingAt(long placeNs);

    /** The next three are called under the lock. An entry that is placed more than once needs a ticket each time. */
    void reservePlace(Placements placements) {
        placements.wheel.expectYoungEntry();
    }

    void revokeTicket() {}

    WheelEntry takeTicket(Placements placements) {
        return this;
    }

    /** Claims the entry and runs it. Returns the user's task, or null if it was not waiting at that place. */
    abstract @Nullable Object runOnDriver(long placeNs, long nowNs);

    /** The same, giving it to an executor. */
    abstract @Nullable Object handTo(Executor executor, long placeNs, long nowNs);

    /** The user's task if the entry is waiting; otherwise anything. Only a hint. */
    abstract @Nullable Object peekTask();

    /** The deadline that it waits for, or {@link Nanos#NEVER}. Only a hint. */
    abstract long waitingUntilNs();

    /** Whether the entry would outlive a shutdown, by running again and again. */
    abstract boolean isPeriodic();

    /** Whether the entry is a future that has yet to start and is due after the given time. */
    abstract boolean waitsBeyond(long timeNs);

    /** After a shutdown: prevents any further run, without interrupting. Returns whether that cancelled a future. */
    abstract boolean drop();

    /** Gives the entry up if it has not started, and returns what {@code shutdownNow} should list for it. */
    abstract @Nullable Runnable surrender();

    /** Fails the entry, unless it has started, because it can no longer be run. */
    abstract void abandon(Throwable cause);

    /** Called under the lock, so that the next move is pushed afresh. */
    final void leaveInbox() {
        int before = state;
        while (has(before, QUEUED) && !STATE.compareAndSet(this, before, before & ~QUEUED)) {
            before = state;
        }
    }

    /** The thread that is in the task, if there is one. Exact for the caller's own thread, and a hint for others. */
    final @Nullable Thread runner() {
        int current = state;
        if (phase(current) != RUNNING) {
            return null;
        }
        return has(current, ON_DRIVER) ? engine.driverThread() : payload instanceof Thread thread ? thread : null;
    }

    /** Moves an entry that this thread holds to RUNNING, unless it has been cancelled meanwhile. */
    final boolean enterRunning() {
        payload = Thread.currentThread();
        for (int before = state; outcome(before) == 0; before = state) {
            if (STATE.compareAndSet(this, before, withPhase(before, RUNNING))) {
                // Pairs with Engine.stop's write of the flag before it looks for running tasks.
                if (engine.isStopped()) {
                    interruptIfRunning();
                }
                return true;
            }
        }
        return false;
    }

    /** Moves back to HELD, clearing any interrupt that was meant for this run. Returns the state before. */
    final int leaveRunning() {
        while (true) {
            int before = state;
            if (has(before, INTERRUPTING)) {
                // Cleared in deliverInterrupt. A park, since a real-time thread would not yield to the interrupter.
                Thread.interrupted();
                LockSupport.parkNanos(10_000);
            } else if (STATE.compareAndSet(this, before, withPhase(before, HELD))) {
                if (has(before, INTERRUPTED)) {
                    Thread.interrupted();
                }
                return before;
            }
        }
    }

    final void interruptIfRunning() {
        // An entry that is not yet RUNNING reads the engine's flag once it is, in enterRunning.
        for (int before = state; phase(before) == RUNNING && !has(before, INTERRUPTING); before = state) {
            if (STATE.compareAndSet(this, before, before | INTERRUPTING | INTERRUPTED)) {
                deliverInterrupt();
                return;
            }
        }
    }

    /** For the thread that set {@link TaskState#INTERRUPTING}. */
    final void deliverInterrupt() {
        try {
            requireNonNull(runner()).interrupt();
        } finally {
            int before;
            do {
                before = state;
            } while (!STATE.compareAndSet(this, before, before & ~INTERRUPTING));
        }
    }
}
