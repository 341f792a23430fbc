package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;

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
        Session session = ChosenSessions.currentOrNext(anchor.market(), days, instant.minus(anchor.offset()));
        return from(
                timeIn(session).isAfter(instant)
                        ? session.date()
                        : session.date().plusDays(1));
    }

    /** By date and not by time, so that a session whose hours change after its run does not get another. */
    @Override
    public Occurrence after(Occurrence previous) {
        Session last = requireNonNull(previous.session());
        Occurrence next = from(last.date().plusDays(1));
        // A holiday that is declared once its night session has opened passes that open on to the next session.
        boolean sameOpen =
                !anchor.fromClose() && requireNonNull(next.session()).open().equals(last.open());
        return sameOpen ? after(next) : next;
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
            Session session = ChosenSessions.on(anchor.market(), days, date);
            if (session != null) {
                boolean needsOpenMarket = anchor.fromClose() && anchor.offset().isNegative();
                return new Occurrence(timeIn(session), session, needsOpenMarket ? session.close() : null);
            }
            if (days != null) {
                DaySearch.checkNotHopeless(days, first, date);
            }
        }
    }

    private Instant timeIn(Session session) {
        return (anchor.fromClose() ? session.close() : session.open()).plus(anchor.offset());
    }
}
