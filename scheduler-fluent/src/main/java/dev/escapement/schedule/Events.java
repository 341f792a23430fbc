package dev.escapement.schedule;

import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.runtime.EventFactory;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes the events for the runtime, which cannot reach their constructors. */
enum Events implements EventFactory {
    INSTANCE;

    @Override
    public Run run(ScheduleHandle<?> handle, long number, int attempt, Occurrence occurrence, Instant now) {
        return new Run(handle, number, attempt, occurrence, now);
    }

    @Override
    public void markForRetry(Run run) {
        run.willRetry = true;
    }

    @Override
    public Skip skip(
            ScheduleHandle<?> handle,
            Skip.Reason reason,
            Instant due,
            Instant now,
            long count,
            @Nullable Throwable cause,
            long troubleNumber) {
        return new Skip(handle, reason, due, now, count, cause, troubleNumber);
    }

    @Override
    public ScheduleEnd end(
            ScheduleHandle<?> handle, ScheduleEnd.Reason reason, Instant now, @Nullable Throwable cause) {
        return new ScheduleEnd(handle, reason, now, cause);
    }
}
