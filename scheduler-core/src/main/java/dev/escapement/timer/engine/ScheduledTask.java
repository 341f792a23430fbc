package dev.escapement.timer.engine;

import static dev.escapement.timer.engine.TaskState.CALLABLE;
import static dev.escapement.timer.engine.TaskState.CANCELLED;
import static dev.escapement.timer.engine.TaskState.FAILED;
import static dev.escapement.timer.engine.TaskState.HANDED_OFF;
import static dev.escapement.timer.engine.TaskState.HELD;
import static dev.escapement.timer.engine.TaskState.INTERRUPTED;
import static dev.escapement.timer.engine.TaskState.INTERRUPTING;
import static dev.escapement.timer.engine.TaskState.ON_DRIVER;
import static dev.escapement.timer.engine.TaskState.PERIODIC;
import static dev.escapement.timer.engine.TaskState.PHASE_MASK;
import static dev.escapement.timer.engine.TaskState.QUEUED;
import static dev.escapement.timer.engine.TaskState.RETIRED;
import static dev.escapement.timer.engine.TaskState.RUNNING;
import static dev.escapement.timer.engine.TaskState.SUCCEEDED;
import static dev.escapement.timer.engine.TaskState.UNWATCHED;
import static dev.escapement.timer.engine.TaskState.WAITING;
import static dev.escapement.timer.engine.TaskState.has;
import static dev.escapement.timer.engine.TaskState.isPending;
import static dev.escapement.timer.engine.TaskState.isUnstarted;
import static dev.escapement.timer.engine.TaskState.outcome;
import static dev.escapement.timer.engine.TaskState.phase;
import static dev.escapement.timer.engine.TaskState.withPhase;
import static java.util.Objects.requireNonNull;

import dev.escapement.timer.internal.Refusable;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A task's way through the phases of {@link TaskState}. Every step is one compare-and-set, and only its winner accounts
 * for it, in {@link #changed}: so a task runs, is cancelled or is returned exactly once, and frees its capacity once.
 */
public class ScheduledTask<V> extends TaskFuture<V> {
    /** The flags are {@link TaskState#CALLABLE}, {@link TaskState#UNWATCHED} or none. */
    public ScheduledTask(Engine engine, Object task, long deadlineNs, int flags) {
        super(engine, task, deadlineNs, flags);
    }

    /** Makes a finished task as new, so that a dry run allocates nothing. The engine must have let go of it. */
    public final void reuseFor(Runnable task) {
        payload = task;
        state = WAITING;
    }

    @Override
    public final boolean isStale() {
        return phase(state) == RETIRED;
    }

    @Override
    long choosePlace() {
        int phase = phase(state);
        return phase == WAITING ? deadlineNs : phase == RETIRED ? NOWHERE : IN_FLIGHT;
    }

    @Override
    boolean isWaitingAt(long placeNs) {
        return phase(state) == WAITING;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // One writer.
    @Nullable
    Object runOnDriver(long placeNs, long nowNs) {
        // All that lies between the deadline and the task is here, so it makes no call that it can do without.
        int before = state;
        Object task = payload;
        if ((before & PHASE_MASK) != WAITING
                || task == null
                || !STATE.compareAndSet(this, before, before | RUNNING | ON_DRIVER)) {
            return null;
        }
        engine.admission.startedOnDriver.value++;
        call(task, before);
        return task;
    }

    /** Runs the task of an entry that is RUNNING on this thread. */
    final void call(Object task, int flags) {
        Object result = null;
        Throwable failure = null;
        try {
            if ((flags & CALLABLE) == 0) {
                ((Runnable) task).run();
            } else {
                result = ((Callable<?>) task).call();
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
        int running = leaveRunning();
        if (failure == null) {
            succeeded(task, result);
            return;
        }
        finish(FAILED, failure);
        boolean provokedByCancel = outcome(running) == CANCELLED && has(running, INTERRUPTED);
        if (has(running, UNWATCHED | PERIODIC) && !provokedByCancel) {
            engine.report(task, failure);
        }
    }

    /** The run went well, and this thread holds the entry. */
    void succeeded(Object task, @Nullable Object result) {
        finish(SUCCEEDED, result);
    }

    @Override
    final @Nullable Object handTo(Executor executor, long placeNs, long nowNs) {
        int before = state;
        Object task = payload;
        if (task == null
                || has(before, PHASE_MASK | QUEUED)
                || !isWaitingAt(placeNs)
                || !STATE.compareAndSet(this, before, withPhase(before, HANDED_OFF))) {
            return null;
        }
        try {
            executor.execute(new HandOff(nowNs));
        } catch (Throwable refusal) {
            abandon(refusal);
            engine.report(task, refusal);
        }
        return task;
    }

    /** Not the future's own {@code run}, which would cancel a task that shutdownNow has taken back from the queue. */
    private final class HandOff implements Runnable {
        private final long handedOffNs;

        HandOff(long handedOffNs) {
            this.handedOffNs = handedOffNs;
        }

        @Override
        public void run() {
            Object task = engine.delayWatch == null ? null : payload;
            if (task != null && phase(state) == HANDED_OFF) {
                engine.leftQueue(task, dueNs(), handedOffNs);
            }
            runIfUnstarted();
        }
    }

    /** Runs the task now, on this thread, unless it has started. */
    @Override
    public final void run() {
        StackHeadroom.require();
        if (!runIfUnstarted() && phase(state) == RETIRED) {
            // As in the JDK, running a task that shutdownNow returned cancels it.
            cancel(false);
        }
    }

    private boolean runIfUnstarted() {
        if (!hold()) {
            return false;
        }
        Object task = requireNonNull(payload);
        if (enterRunning()) {
            call(task, state);
        } else {
            finish(CANCELLED, null);
        }
        return true;
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (true) {
            int before = state;
            if (outcome(before) != 0) {
                return false;
            }
            if (isUnstarted(before)) {
                if (cancelUnstarted(before)) {
                    return true;
                }
            } else if (cancelStarted(before, mayInterruptIfRunning)) {
                return true;
            }
        }
    }

    /** The entry is only marked. The wheel drops it later, so the caller shares no list with the driver. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // An atomic update is a call, which would overflow again.
    private boolean cancelUnstarted(int before) {
        if (engine.isShutDown()) {
            // This may be the last timer, and then nobody else would terminate the engine.
            StackHeadroom.require();
        }
        if (!STATE.compareAndSet(this, before, withPhase(before, RETIRED) | CANCELLED)) {
            return false;
        }
        payload = null;
        long cancellations;
        try {
            cancellations = engine.admission.cancelled.incrementAndGet();
        } catch (StackOverflowError overflow) {
            engine.admission.releasedOnOverflow++;
            throw overflow;
        }
        try {
            engine.counted(cancellations);
            engine.terminateIfLastIsGone();
        } finally {
            onDone();
        }
        return true;
    }

    private boolean cancelStarted(int before, boolean mayInterrupt) {
        StackHeadroom.require();
        boolean interrupt = mayInterrupt && phase(before) == RUNNING && !has(before, INTERRUPTING);
        int after = before | CANCELLED | (interrupt ? INTERRUPTING | INTERRUPTED : 0);
        if (!STATE.compareAndSet(this, before, after)) {
            return false;
        }
        try {
            if (interrupt) {
                deliverInterrupt();
            } else if (phase(after) == RETIRED) {
                payload = null;
            }
        } finally {
            changed(before, after);
        }
        return true;
    }

    /**
     * Cancels a task that raced a shutdown, unless it has started, and says whether it did. A one-shot that has been
     * handed off has fired, and that may be what caused the shutdown, so it is left to run.
     */
    final boolean withdraw() {
        int lastPhase = isPeriodic() ? HANDED_OFF : WAITING;
        for (int before = state; phase(before) <= lastPhase; before = state) {
            if (cancelUnstarted(before)) {
                return true;
            }
        }
        return false;
    }

    @Override
    final @Nullable Object peekTask() {
        return payload;
    }

    @Override
    final long waitingUntilNs() {
        return phase(state) == WAITING ? dueNs() : Nanos.NEVER;
    }

    @Override
    final boolean waitsBeyond(long timeNs) {
        return isUnstarted(state) && dueNs() > timeNs;
    }

    @Override
    final boolean drop() {
        return cancel(false);
    }

    @Override
    final @Nullable Runnable surrender() {
        return leaveUnstarted(RETIRED) ? this : null;
    }

    @Override
    final void abandon(Throwable cause) {
        if (!hold()) {
            return;
        }
        Object task = requireNonNull(payload);
        finish(FAILED, cause);
        try {
            if (task instanceof Refusable refusable) {
                refusable.onRefused();
            } else if (task instanceof Future<?> wrapped) {
                // Somebody may be waiting on it.
                wrapped.cancel(false);
            }
        } catch (Throwable failure) {
            engine.report(task, failure);
        }
    }

    private boolean hold() {
        return leaveUnstarted(HELD);
    }

    private boolean leaveUnstarted(int phase) {
        for (int before = state; isUnstarted(before); before = state) {
            if (STATE.compareAndSet(this, before, withPhase(before, phase))) {
                changed(before, withPhase(before, phase));
                return true;
            }
        }
        return false;
    }

    /** Retires a task that this thread holds. A cancellation that came first keeps its outcome. */
    final void finish(int outcome, @Nullable Object result) {
        while (true) {
            int before = state;
            boolean cancelled = outcome(before) != 0;
            payload = cancelled ? null : result;
            int after = withPhase(before, RETIRED) | (cancelled ? 0 : outcome);
            if (STATE.compareAndSet(this, before, after)) {
                changed(before, after);
                return;
            }
        }
    }

    /** Accounts for a change of state that this thread made. */
    private void changed(int before, int after) {
        int gained = outcome(after) - outcome(before);
        boolean released = isPending(before) && !isPending(after);
        try {
            if (gained == CANCELLED && released) {
                engine.counted(engine.admission.cancelled.incrementAndGet());
            } else if (gained == CANCELLED) {
                engine.counters.cancelledLate.incrementAndGet();
            } else if (released) {
                engine.counted(engine.admission.releasedOtherwise.incrementAndGet());
            }
            if (gained == FAILED) {
                engine.counters.failed.incrementAndGet();
            }
            engine.terminateIfLastIsGone();
        } finally {
            // Last: a waiter may schedule again at once, and must find the capacity free.
            if (gained != 0) {
                onDone();
            }
        }
    }
}
