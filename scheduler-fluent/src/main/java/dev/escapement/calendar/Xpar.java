package dev.escapement.calendar;

import static java.time.Month.DECEMBER;

/** Euronext Paris. */
final class Xpar extends Market {
    Xpar() {
        super("XPAR", "Europe/Paris", 2026);
        hoursFrom("2001-01-01", hours("09:00", "17:30"));
    }

    @Override
    void yearly() {
        closedForEuropeanHolidays();
        closesEarly(on(DECEMBER, 24), "14:05", "Christmas Eve");
        closesEarly(on(DECEMBER, 31), "14:05", "New Year's Eve");
    }

    @Override
    void oneOffs() {
        closedOn("Whit Monday", "2000-06-12", "2001-06-04");
        closedOn("Bastille Day", "2000-07-14");
        closedOn("Euro cash changeover", "2001-12-31");
    }
}
