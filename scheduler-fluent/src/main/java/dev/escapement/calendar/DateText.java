package dev.escapement.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text in the shape of a date, which may be impossible or ambiguous.
 *
 * @param dayFirst what it means if the day comes first; null if that is no date
 * @param monthFirst the same, unless the text has only numbers and the year last
 * @param rest the text after the date, its weekday and any midnight time
 */
record DateText(@Nullable LocalDate dayFirst, @Nullable LocalDate monthFirst, boolean shortYear, String rest) {
    private static final String MONTH =
            "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";
    private static final String WEEKDAY =
            "(mon(?:day)?|tue(?:s|sday)?|wed(?:nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)\\.?";
    private static final String DAY = "(\\d{1,2})(?:st|nd|rd|th)?";
    private static final String YEAR = "(\\d{4}|\\d{2})";
    private static final String GAP = "[ ,./-]{0,3}";
    private static final String END = "(?![\\d/]|[.-]\\d|[a-su-y])";

    private static final Pattern WEEKDAY_ALONE = pattern(WEEKDAY);
    private static final Pattern WEEKDAY_BEFORE = pattern(WEEKDAY + "[ ,]+");
    private static final Pattern WEEKDAY_AFTER = pattern("[ ,]*(?:\\(" + WEEKDAY + "\\)|" + WEEKDAY + "$)");
    private static final Pattern MIDNIGHT = pattern(
            "(?:T|,? )(?:12:00(?::00)? ?AM|0?0:00(?::00(?:\\.0+)?)?|000000)(?: ?(?:Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?(?![\\d:.])");
    private static final Pattern YEAR_FIRST = pattern("(\\d{4})[-/.] ?(\\d{1,2})[-/.] ?(\\d{1,2})" + END);
    private static final Pattern COMPACT = pattern("((?:19|20|21)\\d\\d)(\\d\\d)(\\d\\d)" + END);
    private static final Pattern YEAR_LAST = pattern("(\\d{1,2})[-/.] ?(\\d{1,2})[-/.] ?" + YEAR + END);
    private static final Pattern YEAR_THEN_NAME = pattern("(\\d{4})" + GAP + MONTH + GAP + DAY + END);
    private static final Pattern DAY_THEN_NAME = pattern(DAY + "(?: of)?" + GAP + MONTH + GAP + YEAR + END + "(?!:)");
    private static final Pattern NAME_THEN_DAY = pattern(MONTH + GAP + DAY + "[ ,./-]{1,3}" + YEAR + END + "(?!:)");

    /** The start of a date, however it goes on; but not a span of years, as in a title. */
    private static final Pattern ATTEMPT = pattern("(?:" + WEEKDAY
            + "[ ,]+)?(?:(?!\\d{4} ?[-/] ?(?:\\d{4}\\b|[2-9]\\d(?: |$)))\\w{0,4}\\d\\w{0,3}[-/.]\\w{1,4}[-/.]\\w|\\d{1,2}[-/.]\\d|\\d{4}[-/.][01]?\\d\\b|\\d{5}|"
            + DAY + GAP + MONTH + "(?![a-z])|" + DAY + " [a-z]+ \\d{4}|" + MONTH + GAP + "\\d{1,2}(?!\\d)|[a-z]+ " + DAY
            + ",? \\d{4})");

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    /** Reads a date at the start of a cell, or returns null if there is nothing in that shape. */
    static @Nullable DateText parse(String cell) {
        Matcher weekday = WEEKDAY_BEFORE.matcher(cell);
        boolean hasWeekday = weekday.lookingAt();
        DateText date = parseBare(hasWeekday ? cell.substring(weekday.end()) : cell);
        if (date == null) {
            return null;
        }
        Matcher midnight = MIDNIGHT.matcher(date.rest);
        String rest = midnight.lookingAt() ? date.rest.substring(midnight.end()) : date.rest;
        Matcher after = WEEKDAY_AFTER.matcher(rest);
        if (after.lookingAt()) {
            date = date.on(weekdayNamed(requireNonNullElse(after.group(1), after.group(2))));
            rest = rest.substring(after.end());
        }
        date = new DateText(date.dayFirst, date.monthFirst, date.shortYear, rest.strip());
        return hasWeekday ? date.on(weekdayNamed(weekday.group(1))) : date;
    }

    /** Whether a cell that is no date was meant as one. */
    static boolean isAttempt(String cell) {
        return ATTEMPT.matcher(cell).lookingAt();
    }

    /** The day of the week that a cell names, if that is all it has. */
    static @Nullable DayOfWeek weekdayIn(String cell) {
        return WEEKDAY_ALONE.matcher(cell).matches() ? weekdayNamed(cell) : null;
    }

    /** Only the readings that fall on a day of the week. */
    DateText on(DayOfWeek weekday) {
        return new DateText(
                dayFirst != null && dayFirst.getDayOfWeek() == weekday ? dayFirst : null,
                monthFirst != null && monthFirst.getDayOfWeek() == weekday ? monthFirst : null,
                shortYear,
                rest);
    }

    @Nullable
    LocalDate read(DateOrder order) {
        return order == DateOrder.DAY_FIRST ? dayFirst : monthFirst;
    }

    private static @Nullable DateText parseBare(String text) {
        for (Pattern form : List.of(YEAR_FIRST, COMPACT, YEAR_THEN_NAME, YEAR_LAST, DAY_THEN_NAME, NAME_THEN_DAY)) {
            Matcher parts = form.matcher(text);
            if (parts.lookingAt()) {
                String rest = text.substring(parts.end());
                if (parts.group(1).matches("\\d{4}")) {
                    LocalDate date = dateOf(parts.group(1), parts.group(2), parts.group(3));
                    return new DateText(date, date, false, rest);
                }
                LocalDate dayFirst = dateOf(parts.group(3), parts.group(2), parts.group(1));
                LocalDate monthFirst = dateOf(parts.group(3), parts.group(1), parts.group(2));
                return new DateText(
                        form.equals(NAME_THEN_DAY) ? monthFirst : dayFirst,
                        form.equals(DAY_THEN_NAME) ? dayFirst : monthFirst,
                        parts.group(3).length() == 2,
                        rest);
            }
        }
        return null;
    }

    private static @Nullable LocalDate dateOf(String year, String month, String day) {
        if (!Character.isDigit(day.charAt(0))) {
            return null;
        }
        int fullYear = Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0);
        int monthNumber = Character.isDigit(month.charAt(0))
                ? Integer.parseInt(month)
                : named(Month.values(), month).getValue();
        int dayNumber = Integer.parseInt(day);
        boolean exists = fullYear >= 1800
                && fullYear <= 2299
                && monthNumber >= 1
                && monthNumber <= 12
                && YearMonth.of(fullYear, monthNumber).isValidDay(dayNumber);
        return exists ? LocalDate.of(fullYear, monthNumber, dayNumber) : null;
    }

    private static DayOfWeek weekdayNamed(String name) {
        return named(DayOfWeek.values(), name);
    }

    private static <E extends Enum<E>> E named(E[] values, String name) {
        return Stream.of(values)
                .filter(value -> value.name().regionMatches(true, 0, name, 0, 3))
                .findFirst()
                .orElseThrow();
    }
}
