package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.ExchangeCalendar;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fixed clock that exclusions are given for a market schedule's run. It also knows the date of the run's session. */
public final class SessionClock extends Clock {
    private final Instant time;
    private final ZoneId zone;
    private final LocalDate sessionDate;
    private final ZoneId marketZone;

    SessionClock(Instant time, ZoneId zone, LocalDate sessionDate, ZoneId marketZone) {
        this.time = time;
        this.zone = zone;
        this.sessionDate = sessionDate;
        this.marketZone = marketZone;
    }

    /** A market in the zone of the run's own judges the session's date; any other calendar judges the instant. */
    public static boolean isBusinessDay(BusinessCalendar calendar, Clock clock, Instant time) {
        if (clock instanceof SessionClock run
                && calendar instanceof ExchangeCalendar market
                && market.zone().equals(run.marketZone)) {
            return calendar.isBusinessDay(run.sessionDate);
        }
        return calendar.isBusinessDayAt(time);
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new SessionClock(time, requireNonNull(other, "zone"), sessionDate, marketZone);
    }

    @Override
    public Instant instant() {
        return time;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SessionClock clock && time.equals(clock.time) && zone.equals(clock.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(time, zone);
    }

    @Override
    public String toString() {
        return Clock.fixed(time, zone).toString();
    }
}
