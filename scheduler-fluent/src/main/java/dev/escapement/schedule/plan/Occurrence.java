package dev.escapement.schedule.plan;

import dev.escapement.calendar.Session;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An instant at which a schedule is due.
 *
 * @param session for a market schedule
 * @param expiry the run must start before this
 */
public record Occurrence(
        Instant time, @Nullable Session session, @Nullable Instant expiry) {
    public Occurrence(Instant time) {
        this(time, null, null);
    }
}
