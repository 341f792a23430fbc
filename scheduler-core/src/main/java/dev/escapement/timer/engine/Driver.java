package dev.escapement.timer.engine;

/** Whatever polls an {@link Engine}: a thread of the timer's own, or the caller. */
public interface Driver {
    /** Nanoseconds since the timer was made. Never negative, and never less than before. Thread-safe. */
    long nowNs();

    /** The time now, given the reading that a task is being started with, which may be from before earlier tasks. */
    default long refreshedNs(long polledNs) {
        return nowNs();
    }

    /** Makes sure that the driver polls again by the given time. Thread-safe. */
    void wakeBy(long timeNs);

    /** Called on the driver's thread when a task, or its hand-off, has given that thread back. */
    default void taskReturned(Object task) {}

    /** The time just after {@link #taskReturned}. */
    default long returnedNs() {
        return nowNs();
    }

    /** As {@link #taskReturned}, for the lateness recorder, which is called after the task. */
    default void recorderReturned(Object recorder) {}

    /** Whether the time is simulated, and is being advanced at least that far. */
    default boolean canSkipTo(long timeNs) {
        return false;
    }

    /** Sets a simulated time. */
    default void skipTo(long timeNs) {}
}
