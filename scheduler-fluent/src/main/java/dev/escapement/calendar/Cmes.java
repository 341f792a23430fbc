package dev.escapement.calendar;

import static java.time.Month.DECEMBER;
import static java.time.Month.JULY;
import static java.time.Month.MAY;

import java.time.LocalDate;
import java.util.Set;

/**
 * CME Globex equity index futures, approximately. A session opens at 17:00 on the day before its date. On most
 * holidays it is cut short and not cancelled, though CME books those trades to the next trade date.
 */
final class Cmes extends UsMarket {
    /** The jobs report came out on Good Friday, so trading ran until just after it. */
    private static final Set<Integer> OPEN_ON_GOOD_FRIDAY = Set.of(2010, 2012, 2015, 2021, 2023, 2026);

    private static final LocalDate HOLIDAYS_CLOSE_AT_NOON = LocalDate.of(2014, MAY, 1);

    Cmes() {
        super("CMES", "America/Chicago", 2026);
        years(2009, LAST_YEAR);
        hoursFrom("2012-11-19", overnightUntil("16:15").withBreak(time("15:15"), time("15:30")));
        hoursFrom("2015-09-21", overnightUntil("16:00").withBreak(time("15:15"), time("15:30")));
        hoursFrom("2021-06-28", overnightUntil("16:00"));
    }

    private static TradingHours overnightUntil(String close) {
        return TradingHours.fromEveningBefore(time("17:00"), time(close));
    }

    @Override
    void yearly() {
        closedForNewYearAndChristmas(Market::nearestWeekday);
        if (OPEN_ON_GOOD_FRIDAY.contains(year)) {
            closesEarly(goodFriday(), "08:15", "Good Friday");
        } else {
            closed(goodFriday(), "Good Friday");
        }
        if (year >= 2012) {
            closesEarly(on(JULY, 3), "12:15", "Day before Independence Day");
        }
        nationalHolidays(Market::nearestWeekday)
                .forEach((date, name) ->
                        closesEarly(date, date.isBefore(HOLIDAYS_CLOSE_AT_NOON) ? "10:30" : "12:00", name));
        closesEarly(thanksgiving().plusDays(1), "12:15", "Day after Thanksgiving");
        closesEarly(on(DECEMBER, 24), "12:15", "Christmas Eve");
    }

    @Override
    void oneOffs() {
        closesEarlyOn("2025-01-09", "08:30", "National Day of Mourning");
    }
}
