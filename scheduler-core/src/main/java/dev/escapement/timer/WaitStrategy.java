package dev.escapement.timer;

import dev.escapement.timer.thread.BusySpinWaitStrategy;
import dev.escapement.timer.thread.ParkWaitStrategy;
import java.util.function.BooleanSupplier;

/**
 * How a timer's thread waits for its next deadline: the trade between lateness and CPU. A strategy is an immutable
 * value, and may be given to any number of timers.
 */
@FunctionalInterface
public interface WaitStrategy {
    /**
     * Spins on {@link System#nanoTime}. It is the most punctual and takes a whole core, even with nothing pending.
     * Choose it only with a core to spare: a spinner that shares one can be late by a whole time slice.
     *
     * @return the strategy
     */
    static WaitStrategy busySpin() {
        return BusySpinWaitStrategy.INSTANCE;
    }

    /**
     * Spins, then yields, then parks for longer and longer. Choose it for work that comes in bursts.
     *
     * @return the strategy with its default settings
     */
    static BackoffWaitStrategy backoff() {
        return BackoffWaitStrategy.DEFAULT;
    }

    /**
     * Sleeps until the deadline. It uses the least CPU, and is late by the time that the operating system takes to wake
     * a thread. Choose it when tens of microseconds do not matter.
     *
     * @return the strategy
     */
    static WaitStrategy park() {
        return ParkWaitStrategy.INSTANCE;
    }

    /**
     * Sleeps until just before the deadline and spins the rest, within a CPU budget. This is the default.
     *
     * @return the strategy with its default settings
     */
    static ParkThenSpinWaitStrategy parkThenSpin() {
        return ParkThenSpinWaitStrategy.DEFAULT;
    }

    /**
     * Makes the state that one timer waits with. Called on that timer's thread, when it takes up this strategy.
     *
     * @return a waiter for that thread alone
     */
    Waiter newWaiter();

    /**
     * One thread's way of waiting. If {@link #await} throws, or {@link #newWaiter} does on a running timer, the error
     * handler is told and the timer goes on with {@link #parkThenSpin()}.
     */
    @FunctionalInterface
    interface Waiter {
        /**
         * Waits until the deadline, or until {@code woken} turns true. Returning sooner is harmless: only the clock
         * decides that a task is due, and the timer calls again.
         *
         * <p>After {@code woken} turns true, the timer unparks the thread and calls {@link #wake}. So a waiter may
         * poll, park, or block in a way of its own.
         *
         * @param deadlineNanoTime a value of {@link System#nanoTime}, to be compared by subtraction; it is decades
         *     away if nothing is pending
         * @param woken cheap enough to poll in a spin
         */
        void await(long deadlineNanoTime, BooleanSupplier woken);

        /**
         * Ends a wait that neither polls nor parks. Called from any thread, perhaps just before or after the wait. It
         * must not block.
         */
        default void wake() {}
    }
}
