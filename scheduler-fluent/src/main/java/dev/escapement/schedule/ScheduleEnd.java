package dev.escapement.schedule;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a schedule ended. Immutable. */
public final class ScheduleEnd {
    /** Why a schedule ended. Later releases may add reasons. */
    public enum Reason {
        /** It had no more runs. */
        COMPLETED,
        /** It was cancelled. */
        CANCELLED,
        /** Its scheduler's executor shut down. */
        EXECUTOR_SHUT_DOWN,
        /** Its next run could not be worked out or armed. A task's own exception never ends a schedule. */
        FAILED
    }

    private final ScheduleHandle<?> schedule;
    private final Reason reason;
    private final Instant time;
    private final @Nullable Throwable cause;

    ScheduleEnd(ScheduleHandle<?> schedule, Reason reason, Instant time, @Nullable Throwable cause) {
        this.schedule = schedule;
        this.reason = reason;
        this.time = time;
        this.cause = cause;
    }

    /** {@return the schedule} */
    public ScheduleHandle<?> schedule() {
        return schedule;
    }

    /** {@return why it ended} */
    public Reason reason() {
        return reason;
    }

    /** {@return when it ended, by the scheduler's clock} */
    public Instant time() {
        return time;
    }

    /** {@return what was thrown, if the reason is {@link Reason#FAILED}} */
    public Optional<Throwable> cause() {
        return Optional.ofNullable(cause);
    }

    @Override
    public String toString() {
        return schedule.name() + " ended: " + reason;
    }
}
