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
public record NextRun(Kind kind, @Nullable Occurrence due, Instant time, long punctualNs) {
    public enum Kind {
        PLANNED,
        RETRY,
        /** These two are due at once. */
        EXTRA,
        AFTER_PREDECESSOR
    }

    /** Nothing, until another schedule has run. */
    static final NextRun IDLE = new NextRun(Kind.PLANNED, null, Instant.MAX, 0);

    /** A yearly schedule may reach the end of its calendar a year before the clock does. */
    private static final Duration LONGEST_WAIT_FOR_DATA = Duration.ofDays(400);

    /**
     * Null if the plan has no more runs. If it runs off the end of a calendar, the schedule waits for that end, since a
     * reload may come first; but if that is past, or it would wait in vain for years, the exception is passed on.
     */
    public static @Nullable NextRun after(@Nullable Occurrence previous, Plan plan, long shiftNs, Clock clock) {
        try {
            Occurrence due = plan.next(previous, shiftNs);
            return due == null ? null : new NextRun(Kind.PLANNED, due, due.time(), plan.punctualNs(due));
        } catch (CalendarRangeException beyond) {
            Instant wallNow = clock.instant();
            Instant lastChance = beyond.rangeEnd()
                    .filter(end -> end.isAfter(wallNow) && end.isBefore(wallNow.plus(LONGEST_WAIT_FOR_DATA)))
                    .orElseThrow(() -> beyond);
            return new NextRun(Kind.PLANNED, null, lastChance, 0);
        }
    }

    boolean isExit() {
        return due != null && due.role() == Occurrence.Role.EXIT;
    }

    boolean isImmediate() {
        return kind == Kind.EXTRA || kind == Kind.AFTER_PREDECESSOR;
    }
}
