package dev.escapement.timer;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** See {@link WaitStrategy#park}. */
final class ParkWaitStrategy implements WaitStrategy, WaitStrategy.Waiter {
    static final WaitStrategy INSTANCE = new ParkWaitStrategy();

    private ParkWaitStrategy() {}

    @Override
    public Waiter newWaiter() {
        return this;
    }

    @Override
    public void await(long deadlineNanoTime, BooleanSupplier woken) {
        if (!woken.getAsBoolean()) {
            LockSupport.parkNanos(deadlineNanoTime - System.nanoTime());
        }
    }

    @Override
    public String toString() {
        return "park";
    }
}
