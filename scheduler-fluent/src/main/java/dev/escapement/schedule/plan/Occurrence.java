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
    /** What it is to its schedule. Only one that runs {@code during} a market's hours has entries and exits. */
    public enum Role {
        RUN,
        /** A run that has been made, so that an exit is owed. */
        ENTERED,
        EXIT,
        /** A run that an operator has asked for. */
        EXTRA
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

    /** The run that this one gives a schedule which runs {@code after} it. */
    public Occurrence forSuccessor() {
        return new Occurrence(time, session, null, role == Role.EXTRA ? role : Role.RUN);
    }
}
