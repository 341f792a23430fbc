package dev.escapement.calendar;

import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static java.time.Month.DECEMBER;
import static java.time.Month.JANUARY;
import static java.time.Month.MARCH;
import static java.time.Month.MAY;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;

/** The words in which a built-in calendar's rules are written. Each instance builds one calendar, once. */
abstract class Market {
    static final int FIRST_YEAR = 2000;
    static final int LAST_YEAR = 2099;

    final CalendarBuilder builder;

    /** The year whose rules are being applied. */
    int year;

    private int firstYear = FIRST_YEAR;
    private int lastYear = LAST_YEAR;
    private boolean hasHours;

    Market(String id, String zone, int announcedThrough) {
        builder = Calendars.builder(id, ZoneId.of(zone)).announcedThrough(Year.of(announcedThrough));
    }

    /** The holidays and half days of {@link #year}. */
    abstract void yearly();

    /** What no rule gives. */
    void oneOffs() {}

    final BusinessCalendar build() {
        for (year = firstYear; year <= lastYear; year++) {
            yearly();
        }
        oneOffs();
        builder.covering(LocalDate.of(firstYear, 1, 1), LocalDate.of(lastYear, 12, 31));
        return hasHours ? builder.buildExchange() : builder.buildBusiness();
    }

    final void years(int first, int last) {
        firstYear = first;
        lastYear = last;
    }

    final void hoursFrom(String date, TradingHours hours) {
        builder.hoursFrom(LocalDate.parse(date), hours);
        hasHours = true;
    }

    static TradingHours hours(String open, String close) {
        return TradingHours.of(time(open), time(close));
    }

    static LocalTime time(String text) {
        return LocalTime.parse(text);
    }

    final LocalDate on(Month month, int day) {
        return LocalDate.of(year, month, day);
    }

    final LocalDate nth(int n, DayOfWeek day, Month month) {
        return on(month, 1).with(TemporalAdjusters.dayOfWeekInMonth(n, day));
    }

    final LocalDate last(DayOfWeek day, Month month) {
        return nth(-1, day, month);
    }

    /** The Sunday after the Church's full moon on or after 21 March. The constants hold from 1900 to 2199. */
    final LocalDate easter() {
        int goldenNumber = year % 19;
        int daysToFullMoon = (19 * goldenNumber + 24) % 30;
        if (daysToFullMoon == 29 || (daysToFullMoon == 28 && goldenNumber > 10)) {
            daysToFullMoon--;
        }
        return on(MARCH, 21).plusDays(daysToFullMoon).with(TemporalAdjusters.next(SUNDAY));
    }

    final LocalDate goodFriday() {
        return easter().minusDays(2);
    }

    final void closedForEaster() {
        closed(goodFriday(), "Good Friday");
        closed(easter().plusDays(1), "Easter Monday");
    }

    /** The six days on which TARGET and the continent's exchanges close. None is made up if it falls on a weekend. */
    final void closedForEuropeanHolidays() {
        closed(on(JANUARY, 1), "New Year's Day");
        closedForEaster();
        closed(on(MAY, 1), "Labour Day");
        closed(on(DECEMBER, 25), "Christmas Day");
        closed(on(DECEMBER, 26), "St Stephen's Day");
    }

    final void closedForChristmasAndBoxingDay() {
        closedOrNextBusinessDay(on(DECEMBER, 25), "Christmas Day");
        closedOrNextBusinessDay(on(DECEMBER, 26), "Boxing Day");
    }

    final void closesEarlyBeforeChristmasAndNewYear(String close) {
        closesEarly(businessDayBefore(on(DECEMBER, 25)), close, "Last trading day before Christmas");
        closesEarly(businessDayBefore(on(DECEMBER, 31).plusDays(1)), close, "Last trading day of the year");
    }

    static LocalDate mondayIfSunday(LocalDate date) {
        return date.getDayOfWeek() == SUNDAY ? date.plusDays(1) : date;
    }

    static LocalDate nearestWeekday(LocalDate date) {
        return date.getDayOfWeek() == SATURDAY ? date.minusDays(1) : mondayIfSunday(date);
    }

    final LocalDate businessDayBefore(LocalDate date) {
        LocalDate before = date.minusDays(1);
        return builder.isOpenSoFar(before) ? before : businessDayBefore(before);
    }

    final void closed(LocalDate date, String name) {
        builder.holiday(date, name);
    }

    /** Closes the day or, if it is a weekend or a holiday already, the next business day instead. */
    final void closedOrNextBusinessDay(LocalDate date, String name) {
        LocalDate taken = date;
        while (!builder.isOpenSoFar(taken)) {
            taken = taken.plusDays(1);
        }
        closed(taken, name);
    }

    /** Does nothing unless the day is a business day. */
    final void closesEarly(LocalDate date, String close, String name) {
        if (builder.isOpenSoFar(date)) {
            builder.earlyClose(date, time(close), name);
        }
    }

    final void closedOn(String name, String... dates) {
        for (String date : dates) {
            closed(LocalDate.parse(date), name);
        }
    }

    final void closesEarlyOn(String date, String close, String name) {
        builder.earlyClose(LocalDate.parse(date), time(close), name);
    }
}
