package dev.escapement.peers;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.timer.TimerService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Any {@link ScheduledExecutorService}. */
record ExecutorAdapter(ScheduledExecutorService executor) implements TimerAdapter {
    @Override
    public Future<?> schedule(BenchmarkTask task, long delayNs) {
        return executor.schedule(task, delayNs, NANOSECONDS);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public long scheduleTimed(BenchmarkTask task, long delayNs) {
        ScheduledExecutorService timer = executor;
        long nowNanoTime = System.nanoTime();
        timer.schedule(task, delayNs, NANOSECONDS);
        return nowNanoTime;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void scheduleAt(BenchmarkTask task, long dueNanoTime) {
        if (executor instanceof TimerService timer) {
            timer.scheduleAt(task, dueNanoTime);
        } else {
            TimerAdapter.super.scheduleAt(task, dueNanoTime);
        }
    }

    @Override
    public void cancel(Object handle) {
        ((Future<?>) handle).cancel(false);
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }
}
