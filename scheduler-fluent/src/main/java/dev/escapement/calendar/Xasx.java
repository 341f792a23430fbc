package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.Month.APRIL;
import static java.time.Month.DECEMBER;
import static java.time.Month.JANUARY;
import static java.time.Month.JUNE;

/** The Australian Securities Exchange. Continuous trading ends at 16:00; the closing auction is not included. */
final class Xasx extends Market {
    Xasx() {
        super("XASX", "Australia/Sydney", 2026);
        hoursFrom("2000-01-01", hours("10:00", "16:00"));
    }

    @Override
    void yearly() {
        closedOrNextBusinessDay(on(JANUARY, 1), "New Year's Day");
        closedOrNextBusinessDay(on(JANUARY, 26), "Australia Day");
        closedForEaster();
        closed(year == 2010 ? on(APRIL, 26) : on(APRIL, 25), "Anzac Day");
        closed(nth(2, MONDAY, JUNE), year <= 2022 ? "Queen's Birthday" : "King's Birthday");
        closedForChristmasAndBoxingDay();
        // In 2022 the Fridays before were full days. The sources differ on later years in which the eves are weekends.
        if (year < 2022 || builder.isOpenSoFar(on(DECEMBER, 24))) {
            closesEarlyBeforeChristmasAndNewYear("14:10");
        }
    }

    @Override
    void oneOffs() {
        closedOn("Easter Tuesday", "2011-04-26");
        closedOn("National Day of Mourning", "2022-09-22");
    }
}
