package dev.escapement.schedule;

import static java.time.Month.DECEMBER;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.CalendarRangeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches the calendars of one schedule: passes on their changes, and warns a month before their data turns into a
 * projection or runs out. Only the holder of the schedule's turn may call it.
 */
final class CalendarWatch {
    /** A month, and a day for any zone. */
    private static final Duration NOTICE = Duration.ofDays(32);

    /** A yearly schedule may reach the end of its calendar a year before the clock does. */
    private static final Duration LONGEST_WAIT_FOR_DATA = Duration.ofDays(400);

    private final Settings settings;
    private final List<BusinessCalendar> calendars;
    private final Set<String> logged;
    private final Runnable onChange;
    private @Nullable Instant nextCheck;

    CalendarWatch(Settings settings, Set<String> logged, Runnable onChange) {
        this.settings = settings;
        this.calendars = settings.allCalendars();
        this.logged = logged;
        this.onChange = onChange;
        checkAgain();
    }

    /**
     * When to plan again, after planning has run off the end of a calendar: at that end, since a reload may extend it
     * first. If that is past, or the schedule would wait in vain for years, it rethrows.
     */
    static Instant lastChance(CalendarRangeException beyond, Instant now) {
        return beyond.rangeEnd()
                .filter(end -> end.isAfter(now) && end.isBefore(now.plus(LONGEST_WAIT_FOR_DATA)))
                .orElseThrow(() -> beyond);
    }

    void start() {
        calendars.forEach(calendar -> calendar.addChangeListener(onChange));
    }

    void stop() {
        calendars.forEach(calendar -> calendar.removeChangeListener(onChange));
    }

    void checkAgain() {
        nextCheck = calendars.isEmpty() ? null : Instant.MIN;
    }

    /** Logs the warnings that are due, and returns when the next one is, if ever. */
    @Nullable
    Instant check(Instant now) {
        if (nextCheck != null && !now.isBefore(nextCheck)) {
            nextCheck = null;
            for (BusinessCalendar calendar : calendars) {
                LocalDate announced =
                        calendar.announcedThrough().atMonth(DECEMBER).atEndOfMonth();
                if (announced.isBefore(calendar.lastDate())) {
                    warnAhead(
                            now,
                            announced,
                            "Calendar " + calendar.name() + " is announced through " + announced.getYear()
                                    + ", and only projected after that. Check it against the official list, then amend it with announcedThrough(...).");
                }
                warnAhead(
                        now,
                        calendar.lastDate(),
                        "Calendar " + calendar.name() + " ends on " + calendar.lastDate()
                                + ", and its schedules will then fail. Load the next year's holidays.");
            }
        }
        return nextCheck;
    }

    private void warnAhead(Instant now, LocalDate lastDay, String warning) {
        Instant limit = lastDay.plusDays(1).atStartOfDay(ZoneOffset.UTC).toInstant();
        if (settings.until != null && settings.until.isBefore(limit)) {
            return;
        }
        Instant warnAt = limit.minus(NOTICE);
        if (now.isBefore(warnAt)) {
            nextCheck = nextCheck == null ? warnAt : Times.earlier(nextCheck, warnAt);
        } else if (logged.add(warning)) {
            ScheduleLog.LOG.warn("{} It is used by {}.", warning, settings.name());
        }
    }
}
