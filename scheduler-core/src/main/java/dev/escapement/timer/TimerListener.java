package dev.escapement.timer;

/**
 * Hears of what changes the plans of a layer built on a timer, as the fluent scheduler is. It is called on the thread
 * that made the change, and what it throws goes to the error handler.
 */
public interface TimerListener {
    /** The timer has begun to refuse new tasks. Called once. */
    default void onShutdown() {}

    /** {@link VirtualTimer#stepWallClock} has moved the wall clock. No other timer calls this. */
    default void onWallClockStep() {}
}
