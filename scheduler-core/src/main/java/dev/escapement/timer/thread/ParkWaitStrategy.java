package dev.escapement.timer.thread;

import dev.escapement.timer.WaitStrategy;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** See {@link WaitStrategy#park}. */
public final class ParkWaitStrategy implements WaitStrategy, BuiltInWaiter {
    public static final WaitStrategy INSTANCE = new ParkWaitStrategy();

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
    public boolean endsInClockSpin() {
        return false;
    }

    @Override
    public boolean parks() {
        return true;
    }

    @Override
    public String toString() {
        return "park";
    }
}
