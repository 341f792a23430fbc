package dev.escapement.timer.internal;

/**
 * Hears of what changes the plans of a layer built on a timer, as the fluent scheduler is. It is called on the thread
 * that made the change, and what it throws goes to the error handler.
 */
public interface TimerListener {
    /** The timer has begun to refuse new tasks. Called once. */
    default void onShutdown() {}

    /** A virtual timer's wall clock has been stepped. No other timer calls this. */
    default void onWallClockStep() {}
}
