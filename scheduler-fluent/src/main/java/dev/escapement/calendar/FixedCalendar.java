package dev.escapement.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.util.Optional;

/** An immutable calendar, with one bit for each day. */
sealed class FixedCalendar implements BusinessCalendar permits FixedExchange {
    private static final int DAY_BITS = 5;

    final Definition definition;

    private final long firstKey;
    private final long lastKey;

    /** A word for each month, indexed by the day's key without its day; sixteen to a year, to spare a multiplication. */
    private final int[] months;

    FixedCalendar(Definition definition) {
        this.definition = definition;
        firstKey = keyOf(definition.firstDate());
        lastKey = keyOf(definition.lastDate());
        months = new int[monthIndex(lastKey) + 1];
        for (LocalDate date = definition.firstDate(); definition.covers(date); date = date.plusDays(1)) {
            months[monthIndex(keyOf(date))] |= (definition.isBusinessDay(date) ? 1 : 0) << date.getDayOfMonth();
        }
    }

    /** Orders dates as they are ordered, and needs no division as the epoch day does. */
    private static long keyOf(LocalDate date) {
        return ((long) date.getYear() << 9) | (date.getMonthValue() << DAY_BITS) | date.getDayOfMonth();
    }

    private int monthIndex(long key) {
        return (int) ((key >> DAY_BITS) - (firstKey >> DAY_BITS));
    }

    @Override
    public final boolean isBusinessDay(LocalDate date) {
        long key = keyOf(date);
        if (key < firstKey || key > lastKey) {
            throw definition.outOfRange(date);
        }
        return ((months[monthIndex(key)] >>> date.getDayOfMonth()) & 1) != 0;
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
        return definition.firstDate();
    }

    @Override
    public final LocalDate lastDate() {
        return definition.lastDate();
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
