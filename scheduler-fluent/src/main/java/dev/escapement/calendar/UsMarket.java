package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.THURSDAY;
import static java.time.Month.DECEMBER;
import static java.time.Month.FEBRUARY;
import static java.time.Month.JANUARY;
import static java.time.Month.JULY;
import static java.time.Month.JUNE;
import static java.time.Month.MAY;
import static java.time.Month.NOVEMBER;
import static java.time.Month.OCTOBER;
import static java.time.Month.SEPTEMBER;

import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The holidays that the markets of the United States share. */
abstract class UsMarket extends Market {
    UsMarket(String id, String zone, int announcedThrough) {
        super(id, zone, announcedThrough);
    }

    final LocalDate thanksgiving() {
        return nth(4, THURSDAY, NOVEMBER);
    }

    /** All but New Year's Day and Christmas. {@code observed} moves a fixed date off a weekend. */
    final Map<LocalDate, String> nationalHolidays(UnaryOperator<LocalDate> observed) {
        Map<LocalDate, String> holidays = new TreeMap<>();
        holidays.put(nth(3, MONDAY, JANUARY), "Martin Luther King Jr. Day");
        holidays.put(nth(3, MONDAY, FEBRUARY), "Washington's Birthday");
        holidays.put(last(MONDAY, MAY), "Memorial Day");
        if (year >= 2022) {
            holidays.put(observed.apply(on(JUNE, 19)), "Juneteenth");
        }
        holidays.put(observed.apply(on(JULY, 4)), "Independence Day");
        holidays.put(nth(1, MONDAY, SEPTEMBER), "Labor Day");
        holidays.put(thanksgiving(), "Thanksgiving Day");
        return holidays;
    }

    final void closedForNewYearAndChristmas(UnaryOperator<LocalDate> observed) {
        // Never the Friday before: the year's last business day stays one.
        closed(mondayIfSunday(on(JANUARY, 1)), "New Year's Day");
        closed(observed.apply(on(DECEMBER, 25)), "Christmas Day");
    }

    final void closedForBankHolidays() {
        closed(nth(2, MONDAY, OCTOBER), "Columbus Day");
        closed(mondayIfSunday(on(NOVEMBER, 11)), "Veterans Day");
    }
}
