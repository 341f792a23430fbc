package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.Month.AUGUST;
import static java.time.Month.DECEMBER;
import static java.time.Month.FEBRUARY;
import static java.time.Month.JANUARY;
import static java.time.Month.JULY;
import static java.time.Month.MAY;
import static java.time.Month.OCTOBER;
import static java.time.Month.SEPTEMBER;

import java.time.temporal.TemporalAdjusters;

/** The Toronto Stock Exchange. */
final class Xtse extends Market {
    Xtse() {
        super("XTSE", "America/Toronto", 2026);
        hoursFrom("2000-01-01", hours("09:30", "16:00"));
    }

    @Override
    void yearly() {
        closedOrNextBusinessDay(on(JANUARY, 1), "New Year's Day");
        if (year >= 2008) {
            closed(nth(3, MONDAY, FEBRUARY), "Family Day");
        }
        closed(goodFriday(), "Good Friday");
        closed(on(MAY, 25).with(TemporalAdjusters.previous(MONDAY)), "Victoria Day");
        closedOrNextBusinessDay(on(JULY, 1), "Canada Day");
        closed(nth(1, MONDAY, AUGUST), "Civic Holiday");
        closed(nth(1, MONDAY, SEPTEMBER), "Labour Day");
        closed(nth(2, MONDAY, OCTOBER), "Thanksgiving Day");
        closedForChristmasAndBoxingDay();
        if (year >= 2002) {
            closesEarly(on(DECEMBER, 24), "13:00", "Christmas Eve");
        }
    }

    @Override
    void oneOffs() {
        closedOn("September 11 attacks", "2001-09-12");
        closedOn("System outage", "2008-12-17");
    }
}
