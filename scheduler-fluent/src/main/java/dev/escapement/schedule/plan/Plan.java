package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.schedule.Exclusions;
import dev.escapement.schedule.Skip;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out a schedule's runs from its spec and the time at which it starts. The real runs, the preview and the next run
 * all follow it, so they agree. It reads no clock, and does not change.
 *
 * <p>Its instants are on the schedule's own axis: the wall clock, or for plain delays and intervals the start time plus
 * the monotonic time since. A {@code shiftNs} is how far the wall clock has been stepped away from that axis.
 */
public final class Plan {
    /** Bounds the search among overdue runs for one that is not excluded. It is eleven days of a run each second. */
    private static final int MOST_SEARCHED = 1_000_000;

    public final ScheduleSpec spec;

    /** Nothing runs before this. */
    public final Instant earliest;

    private final ScheduleSpec.LatePolicy latePolicy;
    private final Instant firstAfter;
    private final Timeline timeline;

    /** A schedule that starts after its end has no late run, unless it resumes. */
    private final boolean over;

    /** Throws {@link IllegalStateException} if the spec contradicts itself. */
    public Plan(ScheduleSpec spec, Instant now) {
        SpecCheck.check(spec);
        this.spec = spec;
        latePolicy = requireNonNullElse(spec.latePolicy(), ScheduleSpec.LatePolicy.RUN_LATEST);
        earliest = spec.delay() == null ? now : now.plus(spec.delay());
        firstAfter = firstAfter(spec, now, earliest);
        timeline = new Timelines(spec, earliest, firstAfter).make();
        over = spec.resumption() == null && spec.until() != null && now.isAfter(spec.until());
    }

    private static Instant firstAfter(ScheduleSpec spec, Instant now, Instant earliest) {
        if (spec.resumption() != null) {
            return spec.resumption().time();
        }
        if (spec.anchor() != null && spec.anchor().instant() != null && spec.delay() == null) {
            return Instant.MIN;
        }
        // "The next 17:00" is never this very instant, but "now" and "after the delay" are.
        boolean nextSuchTime = earliest.equals(now)
                && !spec.isOnce()
                && (spec.anchor() != null || spec.aligned())
                && spec.onExit() == null;
        return nextSuchTime ? now : earliest.minusNanos(1);
    }

    /** The occurrence after the last one dealt with, if any; null if there is no more. */
    public @Nullable Occurrence next(@Nullable Occurrence previous, long shiftNs) {
        try {
            Occurrence next = previous == null ? first() : timeline.after(previous);
            return next == null || isPastTheEnd(next.time(), shiftNs) ? null : next;
        } catch (CalendarRangeException e) {
            if (e.rangeEnd().filter(end -> isPastTheEnd(end.plusNanos(1), 0)).isPresent()) {
                return null;
            }
            throw e;
        }
    }

    private @Nullable Occurrence first() {
        if (spec.resumption() != null && spec.resumption().afterRun()) {
            return timeline.afterRun(
                    firstAfter,
                    spec.interval() == null
                            ? Times.NANOS_PER_DAY
                            : spec.interval().toNanos());
        }
        return over ? null : timeline.after(firstAfter);
    }

    public boolean isPastTheEnd(Instant time, long shiftNs) {
        return spec.until() != null && time.plusNanos(shiftNs).isAfter(spec.until());
    }

    /** Until it is this late, a run needs neither {@link #latestDue} nor {@link #tooLate}. */
    public long punctualNs(Occurrence occurrence) {
        long gapNs = latePolicy.catchesUp() ? Long.MAX_VALUE : timeline.leastGapAfterNs(occurrence);
        Instant expiry = occurrence.expiry();
        return Math.min(
                Math.min(gapNs, latePolicy.windowNs()),
                expiry == null ? Long.MAX_VALUE : Times.nanosBetween(occurrence.time(), expiry));
    }

    /** The occurrence that takes the place of one that is due: itself, or the latest that is due too. */
    public Occurrence latestDue(Occurrence due, Instant now, long shiftNs) {
        if (latePolicy.catchesUp() || Times.nanosBetween(due.time(), now) < timeline.leastGapAfterNs(due)) {
            return due;
        }
        return timeline.latest(
                due, isPastTheEnd(now, shiftNs) ? requireNonNull(spec.until()).minusNanos(shiftNs) : now);
    }

    /**
     * The latest occurrence from {@code first} to {@code last} that the test does not exclude, or null. It searches
     * spans that double, back from the last, so the work is in proportion to how far back the answer is.
     */
    @Nullable
    Occurrence latestAllowed(Occurrence first, Occurrence last, Predicate<Occurrence> excluded) {
        if (!excluded.test(last)) {
            return last;
        }
        int searched = 0;
        Instant end = last.time();
        long spanNs = Math.max(1, Times.nanosBetween(before(first, last).time(), end));
        while (end.isAfter(first.time()) && searched < MOST_SEARCHED) {
            Instant start = Times.nanosBetween(first.time(), end) <= spanNs ? first.time() : end.minusNanos(spanNs);
            Occurrence allowed = null;
            for (Occurrence each = timeline.after(start.minusNanos(1));
                    each != null && each.time().isBefore(end) && searched++ < MOST_SEARCHED;
                    each = timeline.after(each.time())) {
                allowed = excluded.test(each) ? allowed : each;
            }
            if (allowed != null && searched <= MOST_SEARCHED) {
                return allowed;
            }
            end = start;
            spanNs = Math.min(spanNs, Long.MAX_VALUE / 2) * 2;
        }
        return null;
    }

    /**
     * Which of several overdue occurrences is dealt with: the latest that is allowed. If none is, it is null, so that each
     * is reported as excluded; or the last, if they are too many for that.
     */
    public @Nullable Occurrence chooseOverdue(Occurrence first, Occurrence last, Predicate<Occurrence> excluded) {
        Occurrence allowed = latestAllowed(first, last, excluded);
        return allowed != null || count(first, last) < Timeline.MOST_COUNTED ? allowed : last;
    }

    /** How many occurrences there are from {@code first} up to, and without, {@code end}. It is exact under {@link Timeline#MOST_COUNTED}. */
    public long count(Occurrence first, Occurrence end) {
        return timeline.count(first, end);
    }

    /** The occurrence just before {@code later}, given one that is earlier. */
    public Occurrence before(Occurrence earlier, Occurrence later) {
        return timeline.latest(earlier, later.time().minusNanos(1));
    }

    /** Why a run that starts now would be too late, or null. */
    public Skip.@Nullable Reason tooLate(Occurrence occurrence, Instant now) {
        Instant expiry = occurrence.expiry();
        if (expiry != null && !now.isBefore(expiry)) {
            return Skip.Reason.MARKET_CLOSED;
        }
        return Times.nanosBetween(occurrence.time(), now) > latePolicy.windowNs() ? Skip.Reason.TOO_LATE : null;
    }

    /** Asks the user's exclusions, and passes on what they throw. */
    public boolean excludes(Occurrence occurrence, long shiftNs) {
        Exclusions exclusions = spec.exclusions();
        return exclusions != null && exclusions.skipRun(clockAt(occurrence, shiftNs));
    }

    private Clock clockAt(Occurrence occurrence, long shiftNs) {
        Instant time = occurrence.time().plusNanos(shiftNs);
        ExchangeCalendar market = spec.anchor() == null ? null : spec.anchor().market();
        return market == null || occurrence.session() == null
                ? Clock.fixed(time, spec.zone())
                : new SessionClock(time, spec.zone(), occurrence.session().date(), market.zone());
    }

    /** As {@link #excludes}, but if they throw, the run counts as allowed: that is reported when it is due. */
    public boolean surelyExcludes(Occurrence occurrence, long shiftNs) {
        try {
            return excludes(occurrence, shiftNs);
        } catch (OutOfMemoryError notTheirFault) {
            throw notTheirFault;
        } catch (Throwable reportedWhenDue) {
            return false;
        }
    }
}
