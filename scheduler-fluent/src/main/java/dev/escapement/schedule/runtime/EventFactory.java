package dev.escapement.schedule.runtime;

import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Occurrence;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Makes the events that users see, whose constructors are not public. */
public interface EventFactory {
    Run run(ScheduleHandle<?> handle, long number, int attempt, Occurrence occurrence, Instant now);

    void markForRetry(Run run);

    /** {@code troubleNumber} counts the schedule's skips that were not the user's own doing; it is zero for the others. */
    Skip skip(
            ScheduleHandle<?> handle,
            Skip.Reason reason,
            Instant due,
            Instant now,
            long count,
            @Nullable Throwable cause,
            long troubleNumber);

    ScheduleEnd end(ScheduleHandle<?> handle, ScheduleEnd.Reason reason, Instant now, @Nullable Throwable cause);

    /** Whether a skip is not the user's own doing. */
    static boolean isTrouble(Skip.Reason reason) {
        return reason != Skip.Reason.EXCLUDED
                && reason != Skip.Reason.PAUSED
                && reason != Skip.Reason.CLAIMED_ELSEWHERE;
    }
}
