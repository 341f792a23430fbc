package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.DayOfWeek.SUNDAY;
import static java.time.Month.APRIL;
import static java.time.Month.AUGUST;
import static java.time.Month.DECEMBER;
import static java.time.Month.FEBRUARY;
import static java.time.Month.JANUARY;
import static java.time.Month.JULY;
import static java.time.Month.MARCH;
import static java.time.Month.MAY;
import static java.time.Month.NOVEMBER;
import static java.time.Month.OCTOBER;
import static java.time.Month.SEPTEMBER;

import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The Tokyo Stock Exchange: Japan's national holidays, and 31 December to 3 January. */
final class Xtks extends Market {
    private static final double EQUINOX_DRIFT_DAYS_PER_YEAR = 0.242194;

    Xtks() {
        super("XTKS", "Asia/Tokyo", 2027);
        hoursFrom("2011-11-21", hours("09:00", "15:00").withBreak(time("11:30"), time("12:30")));
        hoursFrom("2024-11-05", hours("09:00", "15:30").withBreak(time("11:30"), time("12:30")));
    }

    @Override
    void yearly() {
        Map<LocalDate, String> national = nationalHolidays();
        national.forEach(this::closed);
        for (LocalDate date : national.keySet()) {
            if (date.getDayOfWeek() == SUNDAY) {
                closedOrNextBusinessDay(date, "Substitute holiday");
            }
            if (national.containsKey(date.plusDays(2)) && builder.isOpenSoFar(date.plusDays(1))) {
                closed(date.plusDays(1), "Day between two holidays");
            }
        }
        List.of(on(JANUARY, 2), on(JANUARY, 3), on(DECEMBER, 31)).forEach(date -> closed(date, "Market holiday"));
    }

    private Map<LocalDate, String> nationalHolidays() {
        Map<LocalDate, String> days = new TreeMap<>();
        days.put(on(JANUARY, 1), "New Year's Day");
        days.put(nth(2, MONDAY, JANUARY), "Coming of Age Day");
        days.put(on(FEBRUARY, 11), "National Foundation Day");
        days.put(equinox(MARCH, 20.8431), "Vernal Equinox Day");
        days.put(on(APRIL, 29), year < 2007 ? "Greenery Day" : "Showa Day");
        days.put(on(MAY, 3), "Constitution Memorial Day");
        if (year >= 2007) {
            days.put(on(MAY, 4), "Greenery Day");
        }
        days.put(on(MAY, 5), "Children's Day");
        days.put(unlessOlympic(year < 2003 ? on(JULY, 20) : nth(3, MONDAY, JULY), JULY, 23, 22), "Marine Day");
        if (year >= 2016) {
            days.put(unlessOlympic(on(AUGUST, 11), AUGUST, 10, 8), "Mountain Day");
        }
        days.put(year < 2003 ? on(SEPTEMBER, 15) : nth(3, MONDAY, SEPTEMBER), "Respect for the Aged Day");
        days.put(equinox(SEPTEMBER, 23.2488), "Autumnal Equinox Day");
        days.put(unlessOlympic(nth(2, MONDAY, OCTOBER), JULY, 24, 23), "Sports Day");
        days.put(on(NOVEMBER, 3), "Culture Day");
        days.put(on(NOVEMBER, 23), "Labour Thanksgiving Day");
        if (year == 2019) {
            days.put(on(MAY, 1), "Emperor's accession");
            days.put(on(OCTOBER, 22), "Enthronement ceremony");
        } else {
            days.put(year < 2019 ? on(DECEMBER, 23) : on(FEBRUARY, 23), "Emperor's Birthday");
        }
        return days;
    }

    /** From the day of the month, with its fraction, on which it fell in 1980. The approximation holds until 2099. */
    private LocalDate equinox(Month month, double dayIn1980) {
        int years = year - 1980;
        return on(month, (int) (dayIn1980 + EQUINOX_DRIFT_DAYS_PER_YEAR * years) - years / 4);
    }

    /** Three holidays moved for the Tokyo Olympics, and again when the Games were put off for a year. */
    private LocalDate unlessOlympic(LocalDate usual, Month month, int dayIn2020, int dayIn2021) {
        return year == 2020 ? on(month, dayIn2020) : year == 2021 ? on(month, dayIn2021) : usual;
    }

    @Override
    void oneOffs() {
        closedOn("System outage", "2020-10-01");
    }
}
