package dev.escapement.calendar;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The rows of a file, one for each date. Rows that repeat a date are merged unless they disagree. */
final class SpecialDays {
    final NavigableMap<LocalDate, SpecialDay> byDate = new TreeMap<>();

    static String joinNames(String one, String other) {
        if (other.isEmpty() || List.of(one.split("; ", -1)).contains(other)) {
            return one;
        }
        return one.isEmpty() ? other : one + "; " + other;
    }

    void add(SpecialDay day) {
        SpecialDay earlier = byDate.get(day.date());
        if (earlier == null) {
            byDate.put(day.date(), day);
            return;
        }
        boolean bothShortened = earlier.isShortened() && day.isShortened();
        boolean agree = bothShortened
                ? agree(earlier.open(), day.open()) && agree(earlier.close(), day.close())
                : earlier.named("").equals(day.named(""));
        if (!agree) {
            throw new IllegalArgumentException("it contradicts an earlier row, " + earlier + ". Keep one of them");
        }
        SpecialDay merged =
                earlier.kind() == day.kind() ? earlier.amendedBy(day).as(day.kind()) : earlier.amendedBy(day);
        byDate.put(day.date(), merged.named(joinNames(earlier.name(), day.name())));
    }

    private static boolean agree(Optional<LocalTime> one, Optional<LocalTime> other) {
        return one.isEmpty() || other.isEmpty() || one.equals(other);
    }
}
