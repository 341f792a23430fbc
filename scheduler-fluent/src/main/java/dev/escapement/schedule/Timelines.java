package dev.escapement.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.DAYS;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;

/** Turns checked settings into a timeline. */
final class Timelines {
    private Timelines() {}

    /**
     * @param earliest now plus the delay
     * @param after only the runs after this are wanted
     */
    static Timeline of(Settings settings, Instant earliest, Instant after) {
        Anchor anchor = settings.anchor;
        if (anchor instanceof Anchor.Following following) {
            return onDays(new RecurrenceTimeline(following.rule()), settings);
        }
        if (anchor instanceof Anchor.AtTime at) {
            return fromTimeOfDay(settings, at.time(), after);
        }
        if (anchor instanceof Anchor.AtSession at) {
            return new SessionTimeline(at, settings.days);
        }
        Duration interval = settings.interval;
        if (interval == null) {
            Instant only = anchor instanceof Anchor.AtInstant at ? at.instant() : earliest;
            Occurrence once = new Occurrence(
                    settings.delay == null || settings.lastRun != null ? only : Times.later(only, earliest));
            return instant -> instant.isBefore(once.time()) ? once : null;
        }
        if (anchor instanceof Anchor.WhileOpen open) {
            return new WhileOpenTimeline(
                    open.market(), interval.toNanos(), settings.aligned, settings.includingClose, settings.days);
        }
        if (settings.aligned) {
            return onDays(IntervalTimeline.alignedToEpoch(interval.toNanos(), after), settings);
        }
        if (anchor instanceof Anchor.AtInstant at) {
            return onDays(new IntervalTimeline(at.instant(), interval.toNanos()), settings);
        }
        return onDays(
                new IntervalTimeline(requireNonNullElse(settings.lastRun, earliest), interval.toNanos()), settings);
    }

    private static Timeline fromTimeOfDay(Settings settings, LocalTime time, Instant after) {
        ZoneId zone = settings.zone();
        Duration interval = requireNonNullElse(settings.interval, Duration.ofDays(1));
        boolean resumed = settings.lastRun != null;
        LocalDate nextDate = DailyTimeline.firstDateDueAfter(after, time, zone);
        if (interval.toNanos() % DAYS.toNanos(1) == 0) {
            LocalDate firstDate = resumed ? nextDate.minusDays(1) : firstAllowed(settings, nextDate, interval);
            return new DailyTimeline(firstDate, interval.toDays(), time, zone, settings.days);
        }
        Instant first =
                resumed ? after : DailyTimeline.instantOf(firstAllowed(settings, nextDate, interval), time, zone);
        return onDays(new IntervalTimeline(first, interval.toNanos()), settings);
    }

    /** The first run sets the phase of the rest, so "every 14 days on Friday" must begin on a Friday. */
    private static LocalDate firstAllowed(Settings settings, LocalDate from, Duration interval) {
        DateRule days = settings.days;
        LocalDate date = from;
        while (days != null && !interval.equals(Duration.ofDays(1)) && !days.matches(date)) {
            DaySearch.checkNotHopeless(days, from, date);
            date = date.plusDays(1);
        }
        return date;
    }

    private static Timeline onDays(Timeline timeline, Settings settings) {
        return settings.days == null ? timeline : new OnDaysTimeline(timeline, settings.days, settings.zone());
    }
}
