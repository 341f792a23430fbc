package dev.escapement.calendar;

import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static java.time.Month.DECEMBER;
import static java.time.Month.JANUARY;
import static java.time.Month.JULY;
import static java.time.Month.MAY;
import static java.time.Month.OCTOBER;

import java.time.LocalDate;
import java.util.List;

/** Hong Kong Exchanges. It ends where the table of lunar dates does. Halts for part of a day are incomplete. */
final class Xhkg extends Market {
    /** Year, Lunar New Year, Ching Ming, Buddha's Birthday, Tuen Ng, Mid-Autumn, Chung Yeung. */
    private static final List<String> FESTIVALS = """
            2000 02-05 04-04 05-11 06-06 09-12 10-06
            2001 01-24 04-05 04-30 06-25 10-01 10-25
            2002 02-12 04-05 05-19 06-15 09-21 10-14
            2003 02-01 04-05 05-08 06-04 09-11 10-04
            2004 01-22 04-04 05-26 06-22 09-28 10-22
            2005 02-09 04-05 05-15 06-11 09-18 10-11
            2006 01-29 04-05 05-05 05-31 10-06 10-30
            2007 02-18 04-05 05-24 06-19 09-25 10-19
            2008 02-07 04-04 05-12 06-08 09-14 10-07
            2009 01-26 04-04 05-02 05-28 10-03 10-26
            2010 02-14 04-05 05-21 06-16 09-22 10-16
            2011 02-03 04-05 05-10 06-06 09-12 10-05
            2012 01-23 04-04 04-28 06-23 09-30 10-23
            2013 02-10 04-04 05-17 06-12 09-19 10-13
            2014 01-31 04-05 05-06 06-02 09-08 10-02
            2015 02-19 04-05 05-25 06-20 09-27 10-21
            2016 02-08 04-04 05-14 06-09 09-15 10-09
            2017 01-28 04-04 05-03 05-30 10-04 10-28
            2018 02-16 04-05 05-22 06-18 09-24 10-17
            2019 02-05 04-05 05-12 06-07 09-13 10-07
            2020 01-25 04-04 04-30 06-25 10-01 10-25
            2021 02-12 04-04 05-19 06-14 09-21 10-14
            2022 02-01 04-05 05-08 06-03 09-10 10-04
            2023 01-22 04-05 05-26 06-22 09-29 10-23
            2024 02-10 04-04 05-15 06-10 09-17 10-11
            2025 01-29 04-04 05-05 05-31 10-06 10-29
            2026 02-17 04-05 05-24 06-19 09-25 10-18
            2027 02-06 04-05 05-13 06-09 09-15 10-08
            2028 01-26 04-04 05-02 05-28 10-03 10-26
            2029 02-13 04-04 05-20 06-16 09-22 10-16
            2030 02-03 04-05 05-09 06-05 09-12 10-05
            2031 01-23 04-05 05-28 06-24 10-01 10-24
            2032 02-11 04-04 05-16 06-12 09-19 10-12
            2033 01-31 04-04 05-06 06-01 09-08 10-01
            2034 02-19 04-05 05-25 06-20 09-27 10-20
            2035 02-08 04-05 05-15 06-10 09-16 10-09
            """.lines().toList();

    Xhkg() {
        super("XHKG", "Asia/Hong_Kong", 2026);
        years(FIRST_YEAR, FIRST_YEAR + FESTIVALS.size() - 1);
        hoursFrom("2012-03-05", hours("09:30", "16:00").withBreak(time("12:00"), time("13:00")));
    }

    @Override
    void yearly() {
        LocalDate lunarNewYear = festival(1);
        closedForEaster();
        general(on(JANUARY, 1), "New Year's Day");
        for (int day = 0; day < 3; day++) {
            lunar(lunarNewYear.plusDays(day), lunarNewYear.minusDays(1), "Lunar New Year");
        }
        general(festival(2), "Ching Ming Festival");
        general(on(MAY, 1), "Labour Day");
        general(festival(3), "Buddha's Birthday");
        general(festival(4), "Tuen Ng Festival");
        general(on(JULY, 1), "HKSAR Establishment Day");
        general(on(OCTOBER, 1), "National Day");
        lunar(festival(5).plusDays(1), festival(5), "Day after the Mid-Autumn Festival");
        general(festival(6), "Chung Yeung Festival");
        general(on(DECEMBER, 25), "Christmas Day");
        general(on(DECEMBER, 26), "First weekday after Christmas");

        String noon = year <= 2010 ? "12:30" : "12:00";
        if (year >= 2013) {
            closesEarly(lunarNewYear.minusDays(1), noon, "Lunar New Year's Eve");
        }
        closesEarly(on(DECEMBER, 24), noon, "Christmas Eve");
        closesEarly(on(DECEMBER, 31), noon, "New Year's Eve");
    }

    /** A general holiday on a Sunday, or on another holiday, moves to the next free day. One on a Saturday is lost. */
    private void general(LocalDate date, String name) {
        LocalDate taken = date;
        while (taken.getDayOfWeek() != SATURDAY && !builder.isOpenSoFar(taken)) {
            taken = taken.plusDays(1);
        }
        closed(taken, name);
    }

    /** Until 2010, these two festivals made up for a Sunday on their eve and not afterwards. */
    private void lunar(LocalDate date, LocalDate eve, String name) {
        general(year <= 2010 && date.getDayOfWeek() == SUNDAY ? eve : date, name);
    }

    private LocalDate festival(int column) {
        return LocalDate.parse(year + "-" + FESTIVALS.get(year - FIRST_YEAR).split(" ", -1)[column]);
    }

    @Override
    void oneOffs() {
        closedOn("Severe weather", "2001-07-06", "2001-07-25", "2008-08-06", "2008-08-22", "2011-09-29", "2013-08-14");
        closedOn("Severe weather", "2016-08-02", "2016-10-21", "2017-08-23", "2020-10-13", "2021-10-13");
        closedOn("Severe weather", "2023-07-17", "2023-09-01", "2023-09-08", "2024-09-06");
        closedOn("70th anniversary of the end of the Second World War", "2015-09-03");
        builder.lateOpen(LocalDate.parse("2020-08-19"), time("13:30"), "Severe weather");
    }
}
