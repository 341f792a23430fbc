package dev.escapement.timer;

import java.util.function.BooleanSupplier;

/** See {@link WaitStrategy#busySpin}. */
final class BusySpinWaitStrategy implements WaitStrategy, WaitStrategy.Waiter {
    static final WaitStrategy INSTANCE = new BusySpinWaitStrategy();

    /** A pause costs about as much as reading the clock, so the last stretch goes without. */
    private static final long UNPAUSED_NS = 1_000;

    private BusySpinWaitStrategy() {}

    @Override
    public Waiter newWaiter() {
        return this;
    }

    @Override
    public void await(long deadlineNanoTime, BooleanSupplier woken) {
        while (!woken.getAsBoolean()) {
            long remainingNs = deadlineNanoTime - System.nanoTime();
            if (remainingNs <= 0) {
                return;
            }
            if (remainingNs > UNPAUSED_NS) {
                Thread.onSpinWait();
            }
        }
    }

    @Override
    public String toString() {
        return "busySpin";
    }
}
