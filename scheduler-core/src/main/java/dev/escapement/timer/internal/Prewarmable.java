package dev.escapement.timer.internal;

/** A task that has a long way to go before the user's code, and can warm that way up. */
public interface Prewarmable {
    /**
     * Called a few times by the timer's thread in the last milliseconds before the task is due, if no such task has run
     * for long. It must be quick and have no effect: the task may have been cancelled, or be running elsewhere.
     */
    void prewarm();
}
