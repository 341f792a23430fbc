package dev.escapement.calendar;

import static java.time.Month.AUGUST;
import static java.time.Month.DECEMBER;
import static java.time.Month.JANUARY;

/** The SIX Swiss Exchange. */
final class Xswx extends Market {
    Xswx() {
        super("XSWX", "Europe/Zurich", 2026);
        hoursFrom("2003-01-01", hours("09:00", "17:30"));
    }

    @Override
    void yearly() {
        closedForEuropeanHolidays();
        closed(on(JANUARY, 2), "Berchtold's Day");
        closed(easter().plusDays(39), "Ascension Day");
        closed(easter().plusDays(50), "Whit Monday");
        closed(on(AUGUST, 1), "National Day");
        closed(on(DECEMBER, 24), "Christmas Eve");
        closed(on(DECEMBER, 31), "New Year's Eve");
    }
}
