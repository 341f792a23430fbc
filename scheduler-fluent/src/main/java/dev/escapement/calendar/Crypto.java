package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;

import java.time.DayOfWeek;

/** A market that never closes. Each UTC day is a session. */
final class Crypto extends Market {
    Crypto() {
        super("CRYPTO", "UTC", LAST_YEAR);
        builder.tradingWeek(MONDAY, DayOfWeek.values());
        hoursFrom("2000-01-01", hours("00:00", "00:00"));
    }

    @Override
    void yearly() {
        // It has no holidays.
    }
}
