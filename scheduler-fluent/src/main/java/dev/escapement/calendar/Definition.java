package dev.escapement.calendar;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.util.NavigableMap;
import java.util.Set;

/**
 * Everything that defines a calendar, from which its lookup tables are made. The maps are never changed.
 *
 * @param weeks the trading days of the week, by the date from which they hold
 * @param hours the regular hours, by the date from which they hold
 */
record Definition(
        String name,
        ZoneId zone,
        DateRange range,
        Year announcedThrough,
        NavigableMap<LocalDate, Set<DayOfWeek>> weeks,
        NavigableMap<LocalDate, TradingHours> hours,
        NavigableMap<LocalDate, SpecialDay> specialDays) {

    static Definition of(BusinessCalendar calendar) {
        if (calendar instanceof LiveBusinessCalendar live) {
            return live.current().definition;
        }
        if (calendar instanceof FixedCalendar fixed) {
            return fixed.definition;
        }
        throw new IllegalArgumentException(
                calendar.name() + " is a joint calendar. Use its members, and join the results.");
    }

    boolean isInTradingWeek(LocalDate date) {
        return requireNonNull(weeks.floorEntry(date)).getValue().contains(date.getDayOfWeek());
    }

    boolean isBusinessDay(LocalDate date) {
        SpecialDay special = specialDays.get(date);
        return (special == null || special.isShortened())
                ? isInTradingWeek(date)
                : special.kind() == SpecialDay.Kind.OPEN;
    }

    LocalDate firstSessionDate() {
        return hours.firstKey().isAfter(range.first()) ? hours.firstKey() : range.first();
    }

    TradingHours regularHours(LocalDate date) {
        return requireNonNull(hours.floorEntry(date)).getValue();
    }

    /** For a business day from {@link #firstSessionDate} on. */
    Session session(LocalDate date) {
        SpecialDay special = specialDays.get(date);
        try {
            return (special == null ? regularHours(date) : special.hours(regularHours(date))).on(date, zone);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + " on " + date + ": " + e.getMessage(), e);
        }
    }

    CalendarRangeException outOfRange(LocalDate asked) {
        return outOfRange("", range.first(), asked, asked.isAfter(range.last()));
    }

    CalendarRangeException outOfRange(String what, LocalDate first, Object asked, boolean after) {
        return new CalendarRangeException(
                "Calendar " + name + " covers " + what + first + " to " + range.last() + ", but was asked about "
                        + asked + ". Load data for that day, and extend the range with covering(...).",
                after ? range.last().plusDays(1).atStartOfDay(zone).toInstant() : null);
    }
}
