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
        Instant time, @Nullable Session session, @Nullable Instant expiry, Role role) {
    /** What it is to a schedule that runs {@code during} a market's hours. Any other has only runs. */
    public enum Role {
        RUN,
        /** A run that has been made, so that an exit is owed. */
        ENTERED,
        EXIT
    }

    public Occurrence(Instant time) {
        this(time, null, null);
    }

    Occurrence(Instant time, @Nullable Session session, @Nullable Instant expiry) {
        this(time, session, expiry, Role.RUN);
    }

    public Occurrence as(Role other, Instant at) {
        return new Occurrence(at, session, expiry, other);
    }
}
