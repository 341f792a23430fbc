package dev.escapement.schedule;

import java.time.Instant;

/** Decides which replica of a service has a run. See {@link Schedule#claimedBy}. */
@FunctionalInterface
public interface RunClaim {
    /**
     * Claims one occurrence. It is called on the schedule's own executor, and may block.
     *
     * @param scheduleName the same on every replica
     * @param scheduledTime the same on every replica
     * @return true for at most one caller with these arguments
     * @throws Exception if it cannot tell; the run is then skipped and reported
     */
    boolean tryClaim(String scheduleName, Instant scheduledTime) throws Exception;
}
