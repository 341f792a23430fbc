package dev.escapement.calendar;

import static java.time.Month.DECEMBER;
import static java.time.Month.OCTOBER;

/** Xetra. The short last day of the year is decided each December. */
final class Xetr extends Market {
    Xetr() {
        super("XETR", "Europe/Berlin", 2026);
        hoursFrom("2003-11-03", hours("09:00", "17:30"));
    }

    @Override
    void yearly() {
        closedForEuropeanHolidays();
        closed(on(DECEMBER, 24), "Christmas Eve");
        closed(on(DECEMBER, 31), "New Year's Eve");
        if (year == 2007 || (year >= 2015 && year <= 2021)) {
            closed(easter().plusDays(50), "Whit Monday");
        }
        if (year >= 2014 && year <= 2021) {
            closed(on(OCTOBER, 3), "Day of German Unity");
        }
        if (year >= 2010) {
            closesEarly(businessDayBefore(on(DECEMBER, 31)), "14:00", "Last trading day of the year");
        }
    }

    @Override
    void oneOffs() {
        closedOn("Reformation Day", "2017-10-31");
    }
}
