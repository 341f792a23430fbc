package dev.escapement.timer.internal;

/** A task that starts others, whose names and deadlines belong in a report. It is asked once it has run, by that thread. */
public interface StandIn {
    /** How late the first was by its own deadline, or zero if none was started. */
    long firstLatenessNs(long ownLatenessNs);

    Object first();

    /** The only one that can have taken long. */
    Object last();

    /** How long after the first that one started. */
    long lastStartedAfterNs();
}
