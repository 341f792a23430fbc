package dev.escapement.timer.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;

/** {@code invokeAll} and {@code invokeAny}, on the timer's own futures so that they cancel as any other does. */
public final class Invocations {
    private Invocations() {}

    /** {@code beforeWaiting} runs once the tasks are submitted. */
    public static <T> List<Future<T>> all(
            Engine engine, Runnable beforeWaiting, Collection<? extends Callable<T>> tasks, long timeoutNs)
            throws InterruptedException {
        long startNanoTime = System.nanoTime();
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : List.copyOf(tasks)) {
                long dueNs = timeoutNs > 0 ? engine.nowNs() : Nanos.NEVER;
                futures.add(engine.submit(new ScheduledTask<T>(engine, task, dueNs, TaskState.CALLABLE)));
            }
            beforeWaiting.run();
            for (Future<T> future : futures) {
                try {
                    future.get(remainingNs(startNanoTime, timeoutNs), NANOSECONDS);
                } catch (ExecutionException | CancellationException ignored) {
                    // The caller reads it from the future.
                } catch (TimeoutException e) {
                    break;
                }
            }
            return futures;
        } finally {
            cancelAll(futures);
        }
    }

    public static <T> T any(
            Engine engine, Runnable beforeWaiting, Collection<? extends Callable<T>> tasks, long timeoutNs)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        long startNanoTime = System.nanoTime();
        BlockingQueue<Future<T>> finished = new LinkedBlockingQueue<>();
        List<Future<T>> futures = new ArrayList<>();
        try {
            for (Callable<T> task : List.copyOf(tasks)) {
                futures.add(engine.submit(new QueueingTask<>(engine, task, finished)));
            }
            beforeWaiting.run();
            for (int left = futures.size(); ; left--) {
                Future<T> future = finished.poll(remainingNs(startNanoTime, timeoutNs), NANOSECONDS);
                if (future == null) {
                    throw new TimeoutException("No task succeeded within " + Duration.ofNanos(timeoutNs));
                }
                try {
                    return future.get();
                } catch (ExecutionException | CancellationException e) {
                    if (left == 1) {
                        throw e instanceof ExecutionException failure ? failure : new ExecutionException(e);
                    }
                }
            }
        } finally {
            cancelAll(futures);
        }
    }

    private static long remainingNs(long startNanoTime, long timeoutNs) {
        return Math.max(timeoutNs, 0) - (System.nanoTime() - startNanoTime);
    }

    private static void cancelAll(List<? extends Future<?>> futures) {
        // From the end, or interrupting one task would let the next one start.
        for (int i = futures.size() - 1; i >= 0; i--) {
            futures.get(i).cancel(true);
        }
    }

    private static final class QueueingTask<T> extends ScheduledTask<T> {
        private final Queue<Future<T>> finished;

        QueueingTask(Engine engine, Callable<T> task, Queue<Future<T>> finished) {
            super(engine, task, engine.nowNs(), TaskState.CALLABLE);
            this.finished = finished;
        }

        @Override
        void onDone() {
            super.onDone();
            finished.add(this);
        }
    }
}
