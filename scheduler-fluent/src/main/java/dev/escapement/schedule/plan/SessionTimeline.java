package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.calendar.Session;
import dev.escapement.schedule.DateRule;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** One occurrence for each session, at an offset from its open or close. */
record SessionTimeline(Anchor.AtSession anchor, @Nullable DateRule days) implements Timeline {
    /** A run this soon after a close belongs to that close, even where the next session has opened. */
    private static final long EDITED_OFFSET_NS = HOURS.toNanos(2);

    @Override
    public Occurrence after(Instant instant) {
        Session session = anchor.market().currentOrNextSession(instant.minus(anchor.offset()));
        return from(
                timeIn(session).isAfter(instant)
                        ? session.date()
                        : session.date().plusDays(1));
    }

    /** By date and not by time, so that a session whose hours change after its run does not get another. */
    @Override
    public Occurrence after(Occurrence previous) {
        return from(requireNonNull(previous.session()).date().plusDays(1));
    }

    /** An emergency close may be at any time in its session, however long before the close that is now planned. */
    @Override
    public @Nullable Occurrence afterRun(Instant lastRun, long periodNs) {
        Occurrence next = after(lastRun);
        boolean closedEarly = anchor.fromClose()
                && requireNonNull(next.session()).open().isBefore(lastRun.minus(anchor.offset()))
                && !hasOneWithin(EDITED_OFFSET_NS, lastRun);
        return closedEarly ? after(next) : Timeline.super.afterRun(lastRun, periodNs);
    }

    @Override
    public long leastGapAfterNs(Occurrence occurrence) {
        return Times.NANOS_PER_SECOND;
    }

    private Occurrence from(LocalDate first) {
        for (LocalDate date = first; ; date = date.plusDays(1)) {
            Session session = sessionIfChosen(date);
            if (session != null) {
                boolean needsOpenMarket = anchor.fromClose() && anchor.offset().isNegative();
                return new Occurrence(timeIn(session), session, needsOpenMarket ? session.close() : null);
            }
            if (days != null) {
                DaySearch.checkNotHopeless(days, first, date);
            }
        }
    }

    private @Nullable Session sessionIfChosen(LocalDate date) {
        Session session;
        try {
            session = anchor.market().session(date).orElse(null);
        } catch (CalendarRangeException unknown) {
            // The rule may leave out a day whose hours are unknown.
            if (unknown.rangeEnd().isPresent() || days == null || days.matches(date)) {
                throw unknown;
            }
            return null;
        }
        return session != null && (days == null || days.matches(date)) ? session : null;
    }

    private Instant timeIn(Session session) {
        return (anchor.fromClose() ? session.close() : session.open()).plus(anchor.offset());
    }
}
