package dev.escapement.soak;

import java.util.Set;

/** Something that a producer has asked of the timer. */
interface Entry {
    /** Waits for it if it is near; cancels it if it is far, unless it is to be left for {@code shutdownNow}. */
    void settle(boolean leaveIfFar);

    /** Enters its fate in the ledger, once no task is running. */
    void audit(Set<Object> returned);
}
