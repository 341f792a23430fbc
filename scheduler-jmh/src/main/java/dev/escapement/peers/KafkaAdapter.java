package dev.escapement.peers;

import org.apache.kafka.server.util.timer.SystemTimer;
import org.apache.kafka.server.util.timer.SystemTimerReaper;
import org.apache.kafka.server.util.timer.TimerTask;

/** Kafka's hierarchical wheel, driven by its own reaper thread. It takes whole milliseconds, so delays round up. */
final class KafkaAdapter implements TimerAdapter {
    private final SystemTimerReaper timer = new SystemTimerReaper("kafka-reaper", new SystemTimer("kafka"));

    private static final class Task extends TimerTask {
        private final Runnable body;

        Task(Runnable body, long delayMs) {
            super(delayMs);
            this.body = body;
        }

        @Override
        public void run() {
            body.run();
        }
    }

    @Override
    public Object schedule(BenchmarkTask task, long delayNs) {
        Task handle = new Task(task, (delayNs + 999_999) / 1_000_000);
        timer.add(handle);
        return handle;
    }

    @Override
    public void cancel(Object handle) {
        ((TimerTask) handle).cancel();
    }

    @Override
    public void close() {
        try {
            timer.close();
        } catch (Exception e) {
            throw new IllegalStateException("Kafka's timer did not close", e);
        }
    }
}
