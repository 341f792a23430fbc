package dev.escapement.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.escapement.calendar.CalendarRangeException;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Works out a schedule's runs from its settings and the time at which it starts. A live schedule and its preview both
 * follow it, so they agree. It reads no clock, and does not change.
 *
 * <p>Its instants are on the schedule's own axis: the wall clock, or for plain delays and intervals the start time plus
 * the monotonic time since.
 */
final class Plan {
    /** A run less late than this is not checked for a later one that is due too, which would delay it further. */
    private static final long PUNCTUAL_NS = 1_000_000;

    final Settings settings;
    final LateRuns lateRuns;

    /** Nothing runs before this. */
    final Instant earliest;

    private final Instant firstAfter;
    private final Timeline timeline;
    private final long punctualNs;

    Plan(Settings settings, Instant now) {
        settings.check();
        this.settings = settings;
        lateRuns = requireNonNullElse(settings.lateRuns, LateRuns.runLatest());
        earliest = settings.delay == null ? now : now.plus(settings.delay);
        firstAfter = firstAfter(settings, now, earliest);
        timeline = Timelines.of(settings, earliest, firstAfter);
        punctualNs = settings.interval == null ? PUNCTUAL_NS : Math.min(PUNCTUAL_NS, settings.interval.toNanos());
    }

    private static Instant firstAfter(Settings settings, Instant now, Instant earliest) {
        if (settings.lastRun != null) {
            return settings.lastRun;
        }
        if (settings.anchor instanceof Anchor.AtInstant && settings.delay == null) {
            return Instant.MIN;
        }
        // "The next 17:00" is never this very instant, but "now" and "after the delay" are.
        boolean nextSuchTime =
                earliest.equals(now) && !settings.isOnce() && (settings.anchor != null || settings.aligned);
        return nextSuchTime ? now : earliest.minusNanos(1);
    }

    /** The occurrence after the last one dealt with, if any, before {@code until} has had its say. */
    @Nullable
    Occurrence next(@Nullable Occurrence previous) {
        try {
            return previous == null ? timeline.after(firstAfter) : timeline.after(previous);
        } catch (CalendarRangeException e) {
            if (e.rangeEnd().filter(end -> isPastTheEnd(end.plusNanos(1))).isPresent()) {
                return null;
            }
            throw e;
        }
    }

    boolean isPastTheEnd(Instant wallTime) {
        return settings.until != null && wallTime.isAfter(settings.until);
    }

    /** The occurrence to deal with when one is due: itself, or the latest that is due too. */
    Occurrence choose(Occurrence due, Instant now, long wallShiftNs) {
        if (lateRuns.catchesUp || Times.nanosBetween(due.time(), now) < punctualNs) {
            return due;
        }
        boolean clipped = settings.until != null && isPastTheEnd(now.plusNanos(wallShiftNs));
        return timeline.latest(due, clipped ? requireNonNull(settings.until).minusNanos(wallShiftNs) : now);
    }

    long countMissed(Occurrence due, Occurrence chosen) {
        return timeline.count(due, chosen);
    }

    Occurrence lastMissed(Occurrence due, Occurrence chosen) {
        return timeline.latest(due, chosen.time().minusNanos(1));
    }

    /** Why a run that starts now would be too late, or null. */
    Skip.@Nullable Reason tooLate(Occurrence occurrence, Instant now) {
        Instant expiry = occurrence.expiry();
        if (expiry != null && !now.isBefore(expiry)) {
            return Skip.Reason.MARKET_CLOSED;
        }
        return Times.nanosBetween(occurrence.time(), now) > lateRuns.windowNs ? Skip.Reason.TOO_LATE : null;
    }

    boolean excludes(Instant wallTime) {
        Exclusions exclusions = settings.exclusions;
        return exclusions != null && exclusions.skipRun(Clock.fixed(wallTime, settings.zone()));
    }
}
