package dev.escapement.timer.internal;

/** A task that starts others, whose names and deadlines belong in a report. It is asked once it has run, by that thread. */
public interface StandIn {
    /** How late the first was by its own deadline, or zero if none was started. */
    long firstLatenessNs(long ownLatenessNs);

    Object first();

    /** If the task took long, this one is why. */
    Object last();
}
