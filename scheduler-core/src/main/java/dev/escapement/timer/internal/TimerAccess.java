package dev.escapement.timer.internal;

/** The way to a timer's internals. It is not a method of the timer, since users would inherit that. */
public final class TimerAccess {
    private TimerAccess() {}

    public static TimerInternals of(ObservableTimer timer) {
        return timer.internals;
    }
}
