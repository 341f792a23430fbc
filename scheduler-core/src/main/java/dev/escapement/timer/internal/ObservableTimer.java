package dev.escapement.timer.internal;

import java.util.Set;

/** The base of the timers, which holds their listeners where users do not see them. See {@link TimerListeners}. */
public abstract class ObservableTimer {
    final Set<TimerListener> listeners;

    /** The set must be thread-safe. */
    protected ObservableTimer(Set<TimerListener> listeners) {
        this.listeners = listeners;
    }
}
