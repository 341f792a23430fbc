package dev.escapement.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.util.Objects;
import java.util.Optional;

/** An immutable calendar, with a table of its days. */
sealed class FixedCalendar implements BusinessCalendar permits FixedExchange {

    final Definition definition;

    private final long firstKey;
    /** Indexed by a day's key less the first's, so the array's bounds are the calendar's. */
    private final boolean[] businessDays;

    FixedCalendar(Definition definition) {
        this.definition = definition;
        firstKey = keyOf(definition.range().first());
        businessDays = new boolean[(int) (keyOf(definition.range().last()) - firstKey) + 1];
        for (LocalDate date = definition.range().first(); definition.range().contains(date); date = date.plusDays(1)) {
            businessDays[(int) (keyOf(date) - firstKey)] = definition.isBusinessDay(date);
        }
    }

    /** Orders dates as they are ordered, and needs no division as the epoch day does. */
    private static long keyOf(LocalDate date) {
        return ((long) date.getYear() << 9) + (date.getMonthValue() << 5) + date.getDayOfMonth();
    }

    @Override
    public final boolean isBusinessDay(LocalDate date) {
        try {
            // An intrinsic, and one comparison.
            return businessDays[(int) Objects.checkIndex(keyOf(date) - firstKey, (long) businessDays.length)];
        } catch (IndexOutOfBoundsException e) {
            throw definition.outOfRange(date);
        }
    }

    @Override
    public final boolean isBusinessDayAt(Instant instant) {
        return isBusinessDay(LocalDate.ofInstant(instant, definition.zone()));
    }

    @Override
    public final Optional<String> holidayName(LocalDate date) {
        SpecialDay special =
                isBusinessDay(date) ? null : definition.specialDays().get(date);
        return Optional.ofNullable(special).map(day -> day.name().isEmpty() ? "Holiday" : day.name());
    }

    @Override
    public final String name() {
        return definition.name();
    }

    @Override
    public final LocalDate firstDate() {
        return definition.range().first();
    }

    @Override
    public final LocalDate lastDate() {
        return definition.range().last();
    }

    @Override
    public final Year announcedThrough() {
        return definition.announcedThrough();
    }

    @Override
    public final String toString() {
        return name();
    }
}
