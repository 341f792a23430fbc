package dev.escapement.schedule.plan;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The rules for runs that are not on a plan's timeline: retries, extra runs and those that follow another schedule's. */
public final class UnplannedTimes {
    private static final int LONGEST_CLOSURE_DAYS = 30;

    private UnplannedTimes() {}

    /** When to try again after a failure, or null if that attempt was the last. */
    public static @Nullable Instant retryTime(
            ScheduleSpec spec, Occurrence failed, int attempt, Instant now, @Nullable Instant nextDue) {
        Duration delay = spec.retry() == null || failed.role() == Occurrence.Role.EXTRA
                ? null
                : spec.retry().delayAfter(attempt);
        return delay != null && mayRetryAt(spec, failed, now.plus(delay), nextDue) ? now.plus(delay) : null;
    }

    /** Not once the next run is due, nor after a close that the run must precede, which may since have been moved. */
    public static boolean mayRetryAt(ScheduleSpec spec, Occurrence failed, Instant time, @Nullable Instant nextDue) {
        if (nextDue != null && !time.isBefore(nextDue)) {
            return false;
        }
        Instant expiry = failed.expiry();
        Session planned = failed.session();
        if (expiry == null || planned == null) {
            return expiry == null || time.isBefore(expiry);
        }
        Session current = sessionOn(spec, planned.date());
        boolean isClosingRun = failed.time().equals(planned.close());
        return time.isBefore(expiry) && (isClosingRun || (current != null && time.isBefore(current.close())));
    }

    /** For a run before the open, its session is the coming one, and otherwise the latest to have opened. */
    public static Occurrence extra(ScheduleSpec spec, Instant now) {
        ExchangeCalendar market = marketOf(spec);
        Session session = null;
        if (market != null) {
            boolean coming = spec.anchor() instanceof Anchor.AtSession at
                    && !at.fromClose()
                    && at.offset().isNegative();
            LocalDate date = LocalDate.ofInstant(now, market.zone()).plusDays(coming ? -1 : 4);
            for (int days = 0; session == null && days < LONGEST_CLOSURE_DAYS; days++) {
                Session each = sessionOn(spec, date.plusDays(coming ? days : -days));
                session = each != null
                                && (coming
                                        ? each.close().isAfter(now)
                                        : !each.open().isAfter(now))
                        ? each
                        : null;
            }
        }
        return new Occurrence(now, session, null, Occurrence.Role.EXTRA);
    }

    /** Whether {@code on} lets a schedule follow that run of another. */
    public static boolean isOnChosenDay(ScheduleSpec spec, Occurrence run) {
        return spec.days() == null
                || spec.days()
                        .matches(
                                run.session() != null
                                        ? run.session().date()
                                        : LocalDate.ofInstant(run.time(), spec.zone()));
    }

    /** Whether that run of its predecessor is a schedule's next run, and so ends its retries. */
    public static boolean displacesRetry(ScheduleSpec spec, Occurrence run) {
        try {
            return run.role() != Occurrence.Role.EXTRA && isOnChosenDay(spec, run);
        } catch (RuntimeException reportedWhenItComesUp) {
            return true;
        }
    }

    /** Null if the schedule has no market, or that has no known session on the date. */
    public static @Nullable Session sessionOn(ScheduleSpec spec, LocalDate date) {
        ExchangeCalendar market = marketOf(spec);
        try {
            return market == null ? null : market.session(date).orElse(null);
        } catch (CalendarRangeException unknown) {
            return null;
        }
    }

    private static @Nullable ExchangeCalendar marketOf(ScheduleSpec spec) {
        return spec.anchor() == null ? null : spec.anchor().market();
    }
}
