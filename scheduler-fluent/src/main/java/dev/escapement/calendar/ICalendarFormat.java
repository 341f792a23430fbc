package dev.escapement.calendar;

import static java.time.Month.DECEMBER;

import dev.escapement.calendar.ICalendarEvents.Event;
import java.io.IOException;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;
import org.jspecify.annotations.Nullable;

/** Turns the all-day events of an iCalendar file into closed days. */
final class ICalendarFormat {
    private static final int MOST_DAYS_IN_AN_EVENT = 366;
    private static final int MOST_DAYS = 500_000;
    private static final LocalDate HORIZON = LocalDate.of(2299, 12, 31);

    private final Source source;
    private final HolidayReader options;
    private long daysRead;

    ICalendarFormat(Source source, HolidayReader options) {
        this.source = source;
        this.options = options;
    }

    void readInto(SpecialDays days) throws IOException {
        List<Event> all = ICalendarEvents.of(source);
        // An event with a RECURRENCE-ID moves or cancels one occurrence of another.
        Set<String> replaced = all.stream()
                .filter(event -> !event.get("RECURRENCE-ID").isEmpty())
                .map(event ->
                        event.get("UID") + " " + event.get("RECURRENCE-ID").replaceFirst("T.*", ""))
                .collect(Collectors.toSet());
        List<Event> wanted = all.stream()
                .filter(event ->
                        !event.get("STATUS").equalsIgnoreCase("CANCELLED") && options.nameFilter.test(summary(event)))
                .toList();
        // Endless rules go last: unless the caller gave a range, it is the years that everything else spans.
        for (Event event : wanted) {
            add(event, isEndless(event) ? null : HORIZON, replaced, days);
        }
        DateRange range = options.range;
        for (Event event : wanted) {
            if (isEndless(event) && (range != null || !days.byDate.isEmpty())) {
                add(
                        event,
                        range != null ? range.last() : days.byDate.lastKey().with(MonthDay.of(DECEMBER, 31)),
                        replaced,
                        days);
            }
        }
    }

    private static boolean isEndless(Event event) {
        return !event.get("RRULE").isEmpty() && !event.get("RRULE").matches("(?i).*(COUNT|UNTIL)=.*");
    }

    /** {@code repeatUntil} is null for the first occurrence alone. */
    private void add(Event event, @Nullable LocalDate repeatUntil, Set<String> replaced, SpecialDays days)
            throws HolidayFileException {
        try {
            LocalDate first = dateOf(event.get("DTSTART"));
            long length = lengthInDays(event, first);
            SortedSet<LocalDate> starts = new TreeSet<>(datesIn(event, "RDATE"));
            starts.add(first);
            if (repeatUntil != null && !event.get("RRULE").isEmpty()) {
                starts.addAll(repeats(event.get("RRULE"), first, repeatUntil.isAfter(HORIZON) ? HORIZON : repeatUntil));
            }
            starts.removeAll(datesIn(event, "EXDATE"));
            if (event.get("RECURRENCE-ID").isEmpty()) {
                starts.removeIf(start ->
                        replaced.contains(event.get("UID") + " " + DateTimeFormatter.BASIC_ISO_DATE.format(start)));
            }
            daysRead += starts.size() * length;
            if (daysRead > MOST_DAYS) {
                throw new IllegalArgumentException(
                        "the events come to over " + MOST_DAYS + " days. Check that it is the right file");
            }
            for (LocalDate start : starts) {
                // A rule's repeats outside the caller's range are not rows, and need no warning.
                if (start.equals(first)
                        || options.range == null
                        || !start.plusDays(length - 1).isBefore(options.range.first())) {
                    start.datesUntil(start.plusDays(length))
                            .forEach(date -> days.add(SpecialDay.closed(date, summary(event))));
                }
            }
        } catch (RuntimeException e) {
            throw source.error(
                    event.line(), "in the event \"" + Source.brief(summary(event)) + "\", " + e.getMessage());
        }
    }

    private static List<LocalDate> repeats(String rule, LocalDate first, LocalDate last) {
        if (!rule.matches("(?i).*FREQ=(YEARLY|MONTHLY|WEEKLY|DAILY).*")) {
            throw new IllegalArgumentException("the rule " + rule + " does not repeat by whole days. Correct it");
        }
        return last.isBefore(first)
                ? List.of()
                : new Recur<LocalDate>(rule.replaceFirst("(?i)(UNTIL=\\d{8})T\\d{6}Z?", "$1"))
                        .getDates(first, first, last);
    }

    private static long lengthInDays(Event event, LocalDate first) {
        long length = 1;
        if (!event.get("DTEND").isEmpty()) {
            // The end is exclusive, but many feeds give one day the same start and end.
            LocalDate end = dateOf(event.get("DTEND"));
            length = end.equals(first) ? 1 : ChronoUnit.DAYS.between(first, end);
        } else if (!event.get("DURATION").isEmpty()) {
            length = event.get("DURATION").matches("P\\d+[DW]")
                    ? ChronoUnit.DAYS.between(first, first.plus(Period.parse(event.get("DURATION"))))
                    : 0;
        }
        if (length < 1 || length > MOST_DAYS_IN_AN_EVENT) {
            throw new IllegalArgumentException(
                    "the length must be 1 to " + MOST_DAYS_IN_AN_EVENT + " whole days. Correct its DTEND or DURATION");
        }
        return length;
    }

    private static List<LocalDate> datesIn(Event event, String property) {
        return event.all(property).stream()
                .flatMap(list -> Stream.of(list.strip().split(",", -1)))
                .map(ICalendarFormat::dateOf)
                .toList();
    }

    private static LocalDate dateOf(String value) {
        // Some programs write an all-day event as local midnight to midnight.
        if (!value.matches("\\d{8}(T000000)?")) {
            throw new IllegalArgumentException(
                    "\"" + value
                            + "\" is not a whole day. Only all-day events can be read; leave this one out with the onlyNamed(...) option");
        }
        return LocalDate.parse(value.substring(0, 8), DateTimeFormatter.BASIC_ISO_DATE);
    }

    private static String summary(Event event) {
        return Pattern.compile("\\\\(.)")
                .matcher(event.get("SUMMARY"))
                .replaceAll(escape ->
                        escape.group(1).equalsIgnoreCase("n") ? " " : Matcher.quoteReplacement(escape.group(1)));
    }
}
