package dev.escapement.peers;

import java.util.concurrent.CountDownLatch;

/** A running timer. Thread-safe. */
public interface TimerAdapter extends AutoCloseable {
    /** Returns a handle for {@link #cancel}. */
    Object schedule(BenchmarkTask task, long delayNs);

    /** Schedules, and returns the clock as read just before the timer's own method was called. */
    default long scheduleTimed(BenchmarkTask task, long delayNs) {
        long nowNanoTime = System.nanoTime();
        schedule(task, delayNs);
        return nowNanoTime;
    }

    default void scheduleAt(BenchmarkTask task, long dueNanoTime) {
        schedule(task, dueNanoTime - System.nanoTime());
    }

    void cancel(Object handle);

    /** Waits until the timer's thread has worked through what it has been sent, so that a backlog is paid for. */
    default void settle() throws InterruptedException {
        CountDownLatch reached = new CountDownLatch(1);
        schedule(BenchmarkTask.of(reached::countDown), 0);
        reached.await();
    }

    @Override
    void close();
}
