package dev.escapement.schedule.plan;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.Session;
import dev.escapement.schedule.DateRule;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Finds a market's sessions, passing over the days whose hours are unknown if a rule leaves them out anyway. */
final class ChosenSessions {
    private ChosenSessions() {}

    /** It may still be a session that the rule leaves out. */
    static Session currentOrNext(ExchangeCalendar market, @Nullable DateRule days, Instant instant) {
        Instant from = instant;
        while (true) {
            try {
                return market.currentOrNextSession(from);
            } catch (CalendarRangeException e) {
                LocalDate unknown = e.rangeEnd()
                        .map(end -> LocalDate.ofInstant(end, market.zone()))
                        .orElseThrow(() -> e);
                Instant after = unknown.plusDays(1).atStartOfDay(market.zone()).toInstant();
                if (!isLeftOut(market, days, unknown) || !after.isAfter(from)) {
                    throw e;
                }
                from = after;
            }
        }
    }

    /** Null if there is none, or the rule leaves it out. */
    static @Nullable Session on(ExchangeCalendar market, @Nullable DateRule days, LocalDate date) {
        Session session;
        try {
            session = market.session(date).orElse(null);
        } catch (CalendarRangeException e) {
            if (isLeftOut(market, days, date)) {
                return null;
            }
            throw e;
        }
        return session != null && (days == null || days.matches(date)) ? session : null;
    }

    private static boolean isLeftOut(ExchangeCalendar market, @Nullable DateRule days, LocalDate date) {
        return days != null && !date.isAfter(market.lastDate()) && !days.matches(date);
    }
}
