package dev.escapement.timer.internal;

import java.util.Set;

/** What a layer built on a timer may know of it. Thread-safe, unless a method says otherwise. */
public interface TimerInternals {
    /** The live set. A listener is held until it is removed or the timer shuts down. */
    Set<TimerListener> listeners();

    /** Whether the timer gives its tasks to an executor, and does not run them itself, one after another. */
    boolean handsOff();

    /**
     * For a task of a virtual timer that would otherwise schedule itself again: moves the time on to that deadline, if the
     * advance reaches it and no other task would come first. Any other timer returns false.
     */
    boolean skipAheadTo(long nanoTime);
}
