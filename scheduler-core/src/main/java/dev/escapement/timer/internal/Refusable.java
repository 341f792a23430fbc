package dev.escapement.timer.internal;

/** A task that must hear when it will not be run: the timer's executor refused it, or the timer's thread is gone. */
public interface Refusable {
    /** Called once, in place of the task, on the thread that found out. What it throws goes to the error handler. */
    void onRefused();
}
