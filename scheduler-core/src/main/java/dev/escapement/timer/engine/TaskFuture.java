package dev.escapement.timer.engine;

import static dev.escapement.timer.engine.TaskState.CANCELLED;
import static dev.escapement.timer.engine.TaskState.FAILED;
import static dev.escapement.timer.engine.TaskState.outcome;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The side of a task that its future's holder reads: the outcome, waiting for it, and the remaining delay. */
abstract class TaskFuture<V> extends TimerEntry implements RunnableScheduledFuture<V> {
    @SuppressWarnings("rawtypes") // A class literal has no type arguments.
    private static final AtomicReferenceFieldUpdater<TaskFuture, @Nullable CountDownLatch> WAITERS =
            AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, CountDownLatch.class, "waiters");

    /** Made by the first thread that has to wait. */
    private volatile @Nullable CountDownLatch waiters;

    TaskFuture(Engine engine, Object task, long deadlineNs, int flags) {
        super(engine, flags);
        this.payload = task;
        this.deadlineNs = deadlineNs;
    }

    /** When the next run is due. */
    long dueNs() {
        return deadlineNs;
    }

    /** Called once, after the state has gained its outcome. */
    void onDone() {
        // Pairs with the write in latch(): either this read finds the latch, or that thread finds the outcome.
        CountDownLatch latch = waiters;
        if (latch != null) {
            latch.countDown();
        }
    }

    @Override
    public final boolean isDone() {
        return outcome(state) != 0;
    }

    @Override
    public final boolean isCancelled() {
        return outcome(state) == CANCELLED;
    }

    @Override
    public final boolean isPeriodic() {
        return TaskState.has(state, TaskState.PERIODIC);
    }

    @Override
    public final @Nullable V get() throws InterruptedException, ExecutionException {
        if (!isDone()) {
            CountDownLatch latch = latch();
            if (!isDone()) {
                latch.await();
            }
        }
        return result();
    }

    @Override
    public final @Nullable V get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long timeoutNs = unit.toNanos(timeout);
        if (!isDone()) {
            CountDownLatch latch = latch();
            if (!isDone() && !latch.await(timeoutNs, NANOSECONDS)) {
                throw new TimeoutException("Not done after " + timeout + " " + unit + ": " + this);
            }
        }
        return result();
    }

    @Override
    public final long getDelay(TimeUnit unit) {
        return unit.convert(dueNs() - engine.nowNs(), NANOSECONDS);
    }

    @Override
    public final int compareTo(Delayed other) {
        if (equals(other)) {
            // A periodic task's time could change between two reads.
            return 0;
        }
        if (other instanceof TaskFuture<?> sibling && sibling.engine == engine) {
            return Long.compare(dueNs(), sibling.dueNs());
        }
        return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }

    @Override
    public final String toString() {
        int current = state;
        Object task = payload;
        String detail = task != null && TaskState.isUnstarted(current) ? ": " + TimerLog.nameOf(task) : "";
        return "Timer[" + TaskState.describe(current) + detail + "]";
    }

    private CountDownLatch latch() {
        if (waiters == null) {
            WAITERS.compareAndSet(this, null, new CountDownLatch(1));
        }
        return requireNonNull(waiters);
    }

    @SuppressWarnings("unchecked") // The payload of a task that succeeded is what its Callable<V> returned.
    private @Nullable V result() throws ExecutionException {
        return switch (outcome(state)) {
            case CANCELLED -> throw new CancellationException("The task was cancelled");
            case FAILED -> throw new ExecutionException((Throwable) payload);
            default -> (V) payload;
        };
    }
}
