package dev.escapement.peers;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Alex Petrov's hashed-wheel-timer, spinning on a 100 microsecond tick. It refuses a delay below one tick. */
final class PetrovAdapter implements TimerAdapter {
    private static final long TICK_NS = 100_000;

    private final TimerAdapter timer = new ExecutorAdapter(new com.ifesdjeen.timer.HashedWheelTimer(
            "petrov", TICK_NS, 65_536, new com.ifesdjeen.timer.WaitStrategy.BusySpinWait(), new SameThread()));

    /** Spares it a hand-off that the others do not make. */
    private static final class SameThread extends ThreadPoolExecutor {
        SameThread() {
            super(0, 1, 0, SECONDS, new LinkedBlockingQueue<>());
        }

        @Override
        public void execute(Runnable task) {
            task.run();
        }
    }

    @Override
    public Object schedule(BenchmarkTask task, long delayNs) {
        return timer.schedule(task, Math.max(delayNs, TICK_NS));
    }

    @Override
    public void cancel(Object handle) {
        timer.cancel(handle);
    }

    @Override
    public void settle() throws InterruptedException {
        // It has no inbox, and a task put in the bucket that it is leaving waits for a whole turn of the wheel.
    }

    @Override
    public void close() {
        timer.close();
    }
}
