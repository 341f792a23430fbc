package dev.escapement.timer;

import static dev.escapement.timer.TaskState.CALLABLE;
import static dev.escapement.timer.TaskState.CANCELLED;
import static dev.escapement.timer.TaskState.FAILED;
import static dev.escapement.timer.TaskState.HANDED_OFF;
import static dev.escapement.timer.TaskState.HELD;
import static dev.escapement.timer.TaskState.INTERRUPTED;
import static dev.escapement.timer.TaskState.INTERRUPTING;
import static dev.escapement.timer.TaskState.PERIODIC;
import static dev.escapement.timer.TaskState.QUEUED;
import static dev.escapement.timer.TaskState.RETIRED;
import static dev.escapement.timer.TaskState.RUNNING;
import static dev.escapement.timer.TaskState.SUCCEEDED;
import static dev.escapement.timer.TaskState.UNWATCHED;
import static dev.escapement.timer.TaskState.WAITING;
import static dev.escapement.timer.TaskState.has;
import static dev.escapement.timer.TaskState.isPending;
import static dev.escapement.timer.TaskState.isUnstarted;
import static dev.escapement.timer.TaskState.outcome;
import static dev.escapement.timer.TaskState.phase;
import static dev.escapement.timer.TaskState.withPhase;
import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A task's way through the phases of {@link TaskState}. Every step is one compare-and-set, and only its winner acts on
 * it, in {@link #announce}: so a task runs, is cancelled or is returned exactly once, and frees its capacity once.
 */
class ScheduledTask<V> extends TaskFuture<V> {
    /** How long a task that finished on another thread, and so its result, may stay on the in-flight list. */
    private static final long RETENTION_NS = 1_000_000_000;

    ScheduledTask(Engine engine, Object task, long deadlineNs, int flags) {
        super(engine, task, WAITING | QUEUED | flags);
        deadline = deadlineNs;
    }

    /** Sets the time of the next run, after a periodic run that went well. */
    void advance() {}

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        while (true) {
            int before = state;
            if (outcome(before) != 0) {
                return false;
            }
            boolean interrupt = mayInterruptIfRunning && phase(before) == RUNNING && !has(before, INTERRUPTING);
            int after = before | CANCELLED;
            if (isUnstarted(before)) {
                after = withPhase(after, RETIRED) | QUEUED;
            } else if (interrupt) {
                after |= INTERRUPTING | INTERRUPTED;
            }
            if (compareAndSetState(before, after)) {
                try {
                    if (interrupt) {
                        deliverInterrupt();
                    } else if (phase(after) == RETIRED) {
                        payload = null;
                    }
                } finally {
                    announce(before, after, Nanos.NEVER);
                }
                return true;
            }
        }
    }

    /** Takes back a task whose submission raced with a shutdown, unless something else has already become of it. */
    final boolean withdraw() {
        return retireUnstarted(CANCELLED);
    }

    /** Runs the task now, on this thread, unless it has started. */
    @Override
    public final void run() {
        if (!runIfUnstarted() && phase(state) == RETIRED) {
            // As in the JDK, running a task that shutdownNow returned cancels it.
            cancel(false);
        }
    }

    private boolean runIfUnstarted() {
        for (int before = state; isUnstarted(before); before = state) {
            // Run ahead of its time by the future's holder, it has yet to move from the wheel to the in-flight list.
            int after = withPhase(before, HELD) | (phase(before) == WAITING ? QUEUED : 0);
            if (compareAndSetState(before, after)) {
                announce(before, after, Nanos.NEVER);
                execute(QUEUED);
                return true;
            }
        }
        return false;
    }

    @Override
    final Place leaveInbox() {
        while (true) {
            int before = state;
            if (phase(before) == RETIRED) {
                return Place.NOWHERE;
            }
            if (compareAndSetState(before, before & ~QUEUED)) {
                if (phase(before) != WAITING) {
                    return Place.IN_FLIGHT;
                }
                if (has(before, PERIODIC)) {
                    deadline = dueNs();
                }
                return Place.WHEEL;
            }
        }
    }

    @Override
    final boolean isRetired() {
        return phase(state) == RETIRED;
    }

    @Override
    final Place claim(boolean forExecutor) {
        int before = state;
        int after = withPhase(before, forExecutor ? HANDED_OFF : HELD);
        // Whoever changes a waiting task also queues it, so a failed claim leaves it to the inbox.
        if (phase(before) != WAITING || has(before, QUEUED) || !compareAndSetState(before, after)) {
            return Place.NOWHERE;
        }
        announce(before, after, Nanos.NEVER);
        return Place.IN_FLIGHT;
    }

    @Override
    final @Nullable Object peekTask() {
        return payload;
    }

    @Override
    final Object runClaimed() {
        return execute(0);
    }

    @Override
    final Object handTo(Executor executor) {
        Object seen = payload;
        Object task = seen == null ? this : seen;
        try {
            // Not run(), which would cancel a task that shutdownNow has taken back from the executor's queue.
            executor.execute(this::runIfUnstarted);
        } catch (Throwable refusal) {
            abandon(refusal);
            engine.report(task, refusal);
        }
        return task;
    }

    @Override
    final boolean waitsBeyond(long timeNs) {
        return isUnstarted(state) && dueNs() > timeNs;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    final boolean isRunningOn(Thread thread) {
        return phase(state) == RUNNING && payload == thread;
    }

    @Override
    final boolean drop() {
        return cancel(false);
    }

    @Override
    final @Nullable Runnable surrender() {
        return retireUnstarted(0) ? this : null;
    }

    @Override
    final void interruptIfRunning() {
        // A task that is not yet RUNNING reads the engine's flag once it is, in enterRunning.
        for (int before = state; phase(before) == RUNNING && !has(before, INTERRUPTING); before = state) {
            if (compareAndSetState(before, before | INTERRUPTING | INTERRUPTED)) {
                deliverInterrupt();
                return;
            }
        }
    }

    @Override
    final void abandon(Throwable cause) {
        for (int before = state; isUnstarted(before); before = state) {
            int after = withPhase(before, HELD) | QUEUED;
            if (compareAndSetState(before, after)) {
                announce(before, after, Nanos.NEVER);
                Object task = payload;
                finish(FAILED, cause, QUEUED);
                // The task may itself be a future that somebody waits on.
                if (task instanceof Future<?> wrapped) {
                    try {
                        wrapped.cancel(false);
                    } catch (Throwable failure) {
                        engine.report(task, failure);
                    }
                }
                return;
            }
        }
    }

    private boolean retireUnstarted(int outcome) {
        for (int before = state; isUnstarted(before); before = state) {
            int after = withPhase(before, RETIRED) | QUEUED | outcome;
            if (compareAndSetState(before, after)) {
                if (outcome == CANCELLED) {
                    payload = null;
                }
                announce(before, after, Nanos.NEVER);
                return true;
            }
        }
        return false;
    }

    /** Runs a task that this thread holds. {@code queued} is the flag if the task is on the in-flight list, or 0. */
    private Object execute(int queued) {
        Object task = requireNonNull(payload);
        Object result = null;
        Throwable failure = null;
        if (enterRunning()) {
            try {
                if (has(state, CALLABLE)) {
                    result = ((Callable<?>) task).call();
                } else {
                    ((Runnable) task).run();
                }
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
        int held = leaveRunning();
        if (failure != null) {
            finish(FAILED, failure, queued);
            boolean provokedByCancel = outcome(held) == CANCELLED && has(held, INTERRUPTED);
            if (has(held, UNWATCHED | PERIODIC) && !provokedByCancel) {
                engine.report(task, failure);
            }
        } else if (has(held, PERIODIC)) {
            rearm(task, queued);
        } else {
            finish(SUCCEEDED, result, queued);
        }
        return task;
    }

    private boolean enterRunning() {
        payload = Thread.currentThread();
        for (int before = state; outcome(before) == 0; before = state) {
            if (compareAndSetState(before, withPhase(before, RUNNING))) {
                // Pairs with Engine.stop's write of the flag before it looks for running tasks.
                if (engine.isStopped()) {
                    interruptIfRunning();
                }
                return true;
            }
        }
        return false;
    }

    private int leaveRunning() {
        while (true) {
            int before = state;
            if (has(before, INTERRUPTING)) {
                // Cleared in deliverInterrupt. A park, since a real-time thread would not yield to the interrupter.
                Thread.interrupted();
                LockSupport.parkNanos(10_000);
            } else if (compareAndSetState(before, withPhase(before, HELD))) {
                if (has(before, INTERRUPTED)) {
                    Thread.interrupted();
                }
                return before;
            }
        }
    }

    private void deliverInterrupt() {
        try {
            ((Thread) requireNonNull(payload)).interrupt();
        } finally {
            int before;
            do {
                before = state;
            } while (!compareAndSetState(before, before & ~INTERRUPTING));
        }
    }

    private void rearm(Object task, int queued) {
        advance();
        payload = task;
        for (int before = state; outcome(before) == 0 && !engine.isShutDown(); before = state) {
            int after = withPhase(before, WAITING) | QUEUED;
            long dueNs = dueNs();
            if (compareAndSetState(before, after)) {
                announce(before, after, dueNs);
                // Pairs with Engine.shutDown's write of the flag before its scan, as in Engine.submit.
                if (engine.isShutDown()) {
                    retireUnstarted(CANCELLED);
                }
                return;
            }
        }
        finish(CANCELLED, null, queued);
    }

    /** Retires a task that this thread holds. A cancellation that came first keeps its outcome. */
    private void finish(int outcome, @Nullable Object result, int queued) {
        long forgetByNs = queued == 0 ? Nanos.NEVER : Nanos.after(engine.nowNs(), RETENTION_NS);
        while (true) {
            int before = state;
            boolean cancelled = outcome(before) != 0;
            payload = cancelled ? null : result;
            int after = withPhase(before, RETIRED) | queued | (cancelled ? 0 : outcome);
            if (compareAndSetState(before, after)) {
                announce(before, after, forgetByNs);
                return;
            }
        }
    }

    /** Acts on a change of state that this thread made. The wheel should hear of it by {@code byNs}. */
    private void announce(int before, int after, long byNs) {
        boolean push = has(after & ~before, QUEUED);
        if (push) {
            engine.push(this, byNs);
        } else if (byNs != Nanos.NEVER) {
            engine.expedite(byNs);
        }
        boolean released = isPending(before) && !isPending(after);
        try {
            if (released || has(after, QUEUED)) {
                engine.changed(push, released);
            }
            if (outcome(before) == 0 && outcome(after) > SUCCEEDED) {
                (outcome(after) == CANCELLED ? engine.tally.cancelled : engine.tally.failed).increment();
            }
        } finally {
            // Last: a waiter may schedule again at once, and must find the capacity free.
            if (outcome(before) != outcome(after)) {
                onDone();
            }
        }
    }
}
