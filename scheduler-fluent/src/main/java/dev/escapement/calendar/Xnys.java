package dev.escapement.calendar;

import static java.time.Month.DECEMBER;
import static java.time.Month.JULY;

/** The New York Stock Exchange, and Nasdaq, which keeps the same days. */
final class Xnys extends UsMarket {
    Xnys(String id) {
        super(id, "America/New_York", 2028);
        hoursFrom("2000-01-01", hours("09:30", "16:00"));
    }

    @Override
    void yearly() {
        closedForNewYearAndChristmas(Market::nearestWeekday);
        nationalHolidays(Market::nearestWeekday).forEach(this::closed);
        closed(goodFriday(), "Good Friday");
        if (year == 2002) {
            closesEarly(on(JULY, 5), "13:00", "Day after Independence Day");
        } else {
            closesEarly(on(JULY, 3), "13:00", "Day before Independence Day");
        }
        closesEarly(thanksgiving().plusDays(1), "13:00", "Day after Thanksgiving");
        closesEarly(on(DECEMBER, 24), "13:00", "Christmas Eve");
    }

    @Override
    void oneOffs() {
        closedOn("September 11 attacks", "2001-09-11", "2001-09-12", "2001-09-13", "2001-09-14");
        closedOn("National Day of Mourning", "2004-06-11", "2007-01-02", "2018-12-05", "2025-01-09");
        closedOn("Hurricane Sandy", "2012-10-29", "2012-10-30");
        closesEarlyOn("2003-12-26", "13:00", "Day after Christmas");
    }
}
