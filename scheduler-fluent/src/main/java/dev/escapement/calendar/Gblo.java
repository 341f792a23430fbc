package dev.escapement.calendar;

import static java.time.DayOfWeek.MONDAY;
import static java.time.Month.AUGUST;
import static java.time.Month.JANUARY;
import static java.time.Month.JUNE;
import static java.time.Month.MAY;

import java.time.LocalDate;

/** The bank holidays of England and Wales. */
class Gblo extends Market {
    Gblo(String id) {
        super(id, "Europe/London", 2028);
    }

    @Override
    void yearly() {
        closedOrNextBusinessDay(on(JANUARY, 1), "New Year's Day");
        closedForEaster();
        // Moved for the 75th anniversary of VE Day.
        closed(year == 2020 ? on(MAY, 8) : nth(1, MONDAY, MAY), "Early May Bank Holiday");
        closed(springBankHoliday(), "Spring Bank Holiday");
        closed(last(MONDAY, AUGUST), "Summer Bank Holiday");
        closedForChristmasAndBoxingDay();
    }

    /** Moved in the years of a jubilee. */
    private LocalDate springBankHoliday() {
        return switch (year) {
            case 2002, 2012 -> on(JUNE, 4);
            case 2022 -> on(JUNE, 2);
            default -> last(MONDAY, MAY);
        };
    }

    @Override
    final void oneOffs() {
        closedOn("Jubilee of Elizabeth II", "2002-06-03", "2012-06-05", "2022-06-03");
        closedOn("Royal wedding", "2011-04-29");
        closedOn("State funeral of Elizabeth II", "2022-09-19");
        closedOn("Coronation of Charles III", "2023-05-08");
    }
}
