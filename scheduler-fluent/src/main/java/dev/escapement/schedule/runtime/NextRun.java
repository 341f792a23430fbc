package dev.escapement.schedule.runtime;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule waits for.
 *
 * @param due null if it lies beyond the end of a calendar
 * @param time that of the occurrence, or else the end of the calendar, on the plan's axis
 * @param punctualNs see {@link Plan#punctualNs}
 */
record NextRun(@Nullable Occurrence due, Instant time, long punctualNs) {
    /** A yearly schedule may reach the end of its calendar a year before the clock does. */
    private static final Duration LONGEST_WAIT_FOR_DATA = Duration.ofDays(400);

    /**
     * Null if the plan has no more runs. If it runs off the end of a calendar, the schedule waits for that end, since a
     * reload may come first; but if that is past, or it would wait in vain for years, the exception is passed on.
     */
    static @Nullable NextRun after(@Nullable Occurrence previous, Plan plan, long shiftNs, Clock clock) {
        try {
            Occurrence due = plan.next(previous, shiftNs);
            return due == null ? null : new NextRun(due, due.time(), plan.punctualNs(due));
        } catch (CalendarRangeException beyond) {
            Instant wallNow = clock.instant();
            Instant lastChance = beyond.rangeEnd()
                    .filter(end -> end.isAfter(wallNow) && end.isBefore(wallNow.plus(LONGEST_WAIT_FOR_DATA)))
                    .orElseThrow(() -> beyond);
            return new NextRun(null, lastChance, 0);
        }
    }

    boolean isExit() {
        return due != null && due.role() == Occurrence.Role.EXIT;
    }
}
