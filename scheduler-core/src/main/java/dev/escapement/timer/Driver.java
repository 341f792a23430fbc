package dev.escapement.timer;

/** Whatever polls an {@link Engine}: a thread of the timer's own, or the caller. Both methods are thread-safe. */
interface Driver {
    /** Nanoseconds since the timer was made. Never negative, and never less than before. */
    long nowNs();

    /** Makes sure that the driver polls again by the given time. */
    void wakeBy(long timeNs);
}
