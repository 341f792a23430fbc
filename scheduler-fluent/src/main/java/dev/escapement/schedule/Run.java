package dev.escapement.schedule;

import dev.escapement.calendar.Session;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.Occurrence;
import java.time.Instant;
import java.util.Optional;

/** One run of a schedule. Immutable. */
public final class Run {
    private final ScheduleHandle<?> handle;
    private final long number;
    private final Occurrence occurrence;
    private final Instant startTime;

    Run(ScheduleHandle<?> handle, long number, Occurrence occurrence, Instant startTime) {
        this.handle = handle;
        this.number = number;
        this.occurrence = occurrence;
        this.startTime = startTime;
    }

    /** {@return the schedule's handle, which the task may cancel or pause} */
    public ScheduleHandle<?> handle() {
        return handle;
    }

    /** {@return 1 for the first run; skipped runs are not counted} */
    public long number() {
        return number;
    }

    /** {@return when the run was due; store it for {@link Schedule#resumeAfterRun}} */
    public Instant scheduledTime() {
        return occurrence.time();
    }

    /** {@return when the run began, by the scheduler's clock} */
    public Instant startTime() {
        return startTime;
    }

    /** {@return the session that a market schedule's run belongs to; empty for any other schedule} */
    public Optional<Session> session() {
        return Optional.ofNullable(occurrence.session());
    }

    @Override
    public String toString() {
        return "Run " + number + " of " + Lines.oneLine(handle.name()) + ", due " + scheduledTime();
    }
}
