package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.Month.DECEMBER;
import static java.time.Month.JULY;
import static java.time.Month.MARCH;
import static java.time.Month.MAY;
import static java.time.Month.NOVEMBER;
import static java.time.Month.OCTOBER;

import java.time.LocalDate;
import java.util.Set;

/** SIFMA's recommendations for US government securities. The regular hours are a convention, not a rule. */
final class Usgs extends UsMarket {
    /** Until early 2009, a half day came before every holiday. */
    private static final LocalDate FEWER_HALF_DAYS = LocalDate.of(2009, MARCH, 1);

    /** The jobs report came out on Good Friday, so the morning was traded. */
    private static final Set<Integer> OPEN_ON_GOOD_FRIDAY = Set.of(2007, 2010, 2012, 2015, 2021, 2023, 2026);

    Usgs() {
        super("USGS", "America/New_York", 2026);
        hoursFrom("2000-01-01", hours("07:00", "17:30"));
    }

    @Override
    void yearly() {
        closedForNewYearAndChristmas(Market::nearestWeekday);
        nationalHolidays(Market::nearestWeekday).forEach(this::closed);
        closedForBankHolidays();
        if (OPEN_ON_GOOD_FRIDAY.contains(year)) {
            closesEarly(goodFriday(), year == 2007 ? "11:00" : "12:00", "Good Friday");
        } else {
            closed(goodFriday(), "Good Friday");
            halfDayBefore(goodFriday(), "Good Friday");
        }
        halfDayBefore(last(MONDAY, MAY), "Memorial Day");
        halfDayBefore(on(JULY, 4), "Independence Day");
        closesEarly(thanksgiving().plusDays(1), "14:00", "Day after Thanksgiving");
        halfDayBefore(on(DECEMBER, 25), "Christmas Day");
        halfDayBefore(on(DECEMBER, 31).plusDays(1), "New Year's Day");

        nationalHolidays(Market::nearestWeekday).forEach(this::formerHalfDayBefore);
        formerHalfDayBefore(nth(2, MONDAY, OCTOBER), "Columbus Day");

        if (Set.of(2001, 2002, 2003, 2005, 2007, 2008).contains(year)) {
            halfDayBefore(on(NOVEMBER, 11), "Veterans Day");
        }
    }

    @Override
    void oneOffs() {
        closedOn("September 11 attacks", "2001-09-12");
        closedOn("National Day of Mourning", "2004-06-11", "2018-12-05");
        closedOn("Hurricane Sandy", "2012-10-30");
        closesEarlyOn("2004-01-02", "14:00", "Day after New Year's Day");
        closesEarlyOn("2007-01-02", "14:00", "National Day of Mourning");
        closesEarlyOn("2012-10-29", "12:00", "Hurricane Sandy");
        closesEarlyOn("2025-01-09", "14:00", "National Day of Mourning");
    }

    private void halfDayBefore(LocalDate holiday, String name) {
        closesEarly(businessDayBefore(holiday), "14:00", "Day before " + name);
    }

    private void formerHalfDayBefore(LocalDate holiday, String name) {
        if (holiday.isBefore(FEWER_HALF_DAYS)) {
            halfDayBefore(holiday, name);
        }
    }
}
