package dev.escapement.timer.thread;

import java.util.concurrent.locks.LockSupport;

/** The clock and the park that a wait strategy uses, so that its logic can be tested without waiting. */
public interface Sleeper {
    Sleeper SYSTEM = new Sleeper() {
        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public void park(long durationNs) {
            LockSupport.parkNanos(durationNs);
        }
    };

    long nanoTime();

    void park(long durationNs);
}
