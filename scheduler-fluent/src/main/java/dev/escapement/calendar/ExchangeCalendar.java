package dev.escapement.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;

/** A market's business days and the hours of each. Thread-safe, and immutable unless it is live. */
public sealed interface ExchangeCalendar extends BusinessCalendar permits FixedExchange, LiveExchangeCalendar {
    /** {@return the zone of its dates and hours} */
    ZoneId zone();

    /** {@return the first day whose hours are known, which may be after {@link #firstDate}} */
    LocalDate firstSessionDate();

    /**
     * Gives a day's session.
     *
     * @param date the day on which it closes
     * @return empty unless it is a business day
     */
    Optional<Session> session(LocalDate date);

    /**
     * Tests an instant, allocating nothing.
     *
     * @param instant any time
     * @return true from an open up to, and not at, the next break or close
     */
    boolean isOpen(Instant instant);

    /**
     * Finds the session that is under way, perhaps in a break, or else the next.
     *
     * @param instant any time
     * @return the first session that closes strictly after it
     */
    Session currentOrNextSession(Instant instant);

    /**
     * Finds the next open. The end of a break is not one.
     *
     * @param instant any time
     * @return the first open of a session strictly after it
     */
    default Instant nextOpen(Instant instant) {
        Session session = currentOrNextSession(instant);
        return (session.open().isAfter(instant) ? session : currentOrNextSession(session.close())).open();
    }

    /**
     * Finds the next close. The start of a break is not one.
     *
     * @param instant any time
     * @return the first close of a session strictly after it
     */
    default Instant nextClose(Instant instant) {
        return currentOrNextSession(instant).close();
    }
}
