package dev.escapement.timer.internal;

import java.util.Set;

/** The way to a timer's listeners. It is not a method of the timer, since users would inherit that. */
public final class TimerListeners {
    private TimerListeners() {}

    /** The live, thread-safe set. A listener is held until it is removed or the timer shuts down. */
    public static Set<TimerListener> of(ObservableTimer timer) {
        return timer.listeners;
    }
}
