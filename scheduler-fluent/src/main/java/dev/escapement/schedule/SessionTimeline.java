package dev.escapement.schedule;

import static java.util.Objects.requireNonNull;

import dev.escapement.calendar.Session;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** One occurrence for each session, at an offset from its open or close. */
record SessionTimeline(Anchor.AtSession anchor, @Nullable DateRule days) implements Timeline {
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

    private Occurrence from(LocalDate first) {
        for (LocalDate date = first; ; date = date.plusDays(1)) {
            Session session = anchor.market().session(date).orElse(null);
            if (session != null) {
                if (days == null || days.matches(date)) {
                    boolean needsOpenMarket =
                            anchor.fromClose() && anchor.offset().isNegative();
                    return new Occurrence(timeIn(session), session, needsOpenMarket ? session.close() : null);
                }
                DaySearch.checkNotHopeless(days, first, date);
            }
        }
    }

    private Instant timeIn(Session session) {
        return (anchor.fromClose() ? session.close() : session.open()).plus(anchor.offset());
    }
}
