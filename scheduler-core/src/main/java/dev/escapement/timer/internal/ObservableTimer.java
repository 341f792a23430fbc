package dev.escapement.timer.internal;

/** The base of the timers, which holds their internals where users do not see them. See {@link TimerAccess}. */
public abstract class ObservableTimer {
    final TimerInternals internals;

    /** For the timers. */
    protected ObservableTimer(TimerInternals internals) {
        this.internals = internals;
    }
}
