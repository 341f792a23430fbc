package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;

import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.Session;
import dev.escapement.schedule.DateRule;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry at each segment's open and, after one that has been made, an exit at its close. */
record DuringTimeline(
        ExchangeCalendar market,
        Instant earliest,
        @Nullable Instant until,
        @Nullable DateRule days) implements Timeline {
    /** A segment that is under way at the start is entered then. */
    @Override
    public Occurrence after(Instant instant) {
        return instant.isBefore(earliest) ? entry(earliest, true) : entry(instant, false);
    }

    @Override
    public Occurrence after(Occurrence previous) {
        return switch (previous.role()) {
            case RUN, EXTRA -> after(previous.time());
            case ENTERED -> exit(previous);
            // The next segment may open at that very instant, or an emergency close may have been taken back.
            case EXIT -> entry(previous.time(), true);
        };
    }

    @Override
    public long leastGapAfterNs(Occurrence occurrence) {
        return Times.nanosBetween(occurrence.time(), requireNonNull(occurrence.expiry()));
    }

    /** By the calendar as it is now. If that no longer has the market open at the entry, the exit is overdue. */
    private Occurrence exit(Occurrence entered) {
        Instant close = entered.time();
        for (Session.Segment segment : market.session(
                        requireNonNull(entered.session()).date())
                .map(Session::segments)
                .orElse(List.of())) {
            if (!segment.open().isAfter(entered.time()) && segment.close().isAfter(entered.time())) {
                close = segment.close();
            }
        }
        return entered.as(Occurrence.Role.EXIT, until == null ? close : Times.earlier(close, until));
    }

    private Occurrence entry(Instant from, boolean joinUnderWay) {
        Session first = ChosenSessions.currentOrNext(market, days, from);
        for (Session session = first; ; session = ChosenSessions.currentOrNext(market, days, session.close())) {
            if (days == null || days.matches(session.date())) {
                for (Session.Segment segment : session.segments()) {
                    Instant time = Times.later(segment.open(), from);
                    boolean ends = !segment.close().isAfter(time) || time.equals(until);
                    if (!ends && (joinUnderWay || segment.open().isAfter(from))) {
                        return new Occurrence(time, session, segment.close());
                    }
                }
            }
            DaySearch.checkNotHopeless(
                    days == null ? "a day when " + market.name() + " is open for any time" : days,
                    first.date(),
                    session.date());
        }
    }
}
