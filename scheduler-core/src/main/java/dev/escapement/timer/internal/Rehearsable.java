package dev.escapement.timer.internal;

/** A task that has a long way to go before the user's code, and can warm that way up. */
public interface Rehearsable {
    /**
     * Called a few times by the timer's thread in the last milliseconds before the task is due, if the thread has been
     * idle for long. It must be quick and have no effect: the task may have been cancelled, or be running elsewhere.
     */
    void rehearse();
}
