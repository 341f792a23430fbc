package dev.escapement.schedule;

import dev.escapement.calendar.Session;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An instant at which a schedule is due.
 *
 * @param session for a market schedule
 * @param expiry the run must start before this
 */
record Occurrence(
        Instant time, @Nullable Session session, @Nullable Instant expiry) {
    Occurrence(Instant time) {
        this(time, null, null);
    }
}
