package dev.escapement.schedule;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.ExchangeCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a {@link Schedule} has been told. Null means not set. It does not change once the schedule has started. */
final class Settings {
    final long taskId;
    final List<ExecutionListener> listeners = new ArrayList<>();
    private final ZoneId clockZone;

    @Nullable
    String name;

    @Nullable
    Anchor anchor;

    @Nullable
    Duration delay;

    @Nullable
    Duration interval;

    long maxRuns = Long.MAX_VALUE;
    boolean aligned;
    boolean includingClose;

    @Nullable
    DateRule days;

    @Nullable
    ZoneId zone;

    @Nullable
    Instant until;

    @Nullable
    Instant lastRun;

    @Nullable
    LateRuns lateRuns;

    @Nullable
    Exclusions exclusions;

    @Nullable
    Executor executor;

    @Nullable
    RunClaim claim;

    Settings(long taskId, ZoneId clockZone) {
        this.taskId = taskId;
        this.clockZone = clockZone;
    }

    String name() {
        return name != null ? name : "schedule-" + taskId;
    }

    ZoneId zone() {
        if (zone != null) {
            return zone;
        }
        ExchangeCalendar market = anchor == null ? null : anchor.market();
        return market == null ? clockZone : market.zone();
    }

    List<BusinessCalendar> allCalendars() {
        List<BusinessCalendar> all = new ArrayList<>(KnownExclusions.calendarsOf(exclusions));
        ExchangeCalendar market = anchor == null ? null : anchor.market();
        if (market != null) {
            all.add(market);
        }
        if (days != null) {
            all.addAll(days.calendars);
        }
        return List.copyOf(all);
    }

    boolean followsWallClock() {
        return anchor != null || aligned || days != null;
    }

    boolean isOnce() {
        return interval == null && (anchor == null || anchor instanceof Anchor.AtInstant);
    }

    /** Throws if the settings contradict each other or make no sense together. */
    void check() {
        refuseIf(aligned && interval == null, "aligned() needs an interval. Add repeat or repeatIndefinitely.");
        boolean whileOpen = anchor instanceof Anchor.WhileOpen;
        refuseIf(whileOpen && interval == null, "whileOpen needs an interval. Add repeat or repeatIndefinitely.");
        refuseIf(includingClose && !whileOpen, "includingClose() needs whileOpen.");
        if (anchor != null && !whileOpen) {
            refuseIf(aligned, "aligned() and " + anchor.setting() + " both say when the runs fall. Keep one.");
            boolean repeatsItself = anchor instanceof Anchor.Following || anchor instanceof Anchor.AtSession;
            refuseIf(
                    interval != null && repeatsItself,
                    "repeat and " + anchor.setting() + " both say when the runs fall. Keep one.");
        }
        if (aligned && interval != null) {
            refuseIf(
                    interval.toNanos() % 1_000 != 0,
                    "aligned() needs whole microseconds, but the interval is " + interval + ".");
        }
        refuseIf(
                days != null && isOnce(),
                "on(" + days + ") chooses among repeated runs, and this runs once. Add at(LocalTime) or repeat.");
        refuseIf(
                lastRun != null && anchor == null && interval == null,
                "resumeFrom has nothing to resume. Add at or repeat.");
        if (claim != null) {
            refuseIf(name == null, "claimedBy needs a name that every replica shares. Add named(...).");
            refuseIf(
                    executor == null,
                    "claimedBy waits for a store, which must not hold up the timer. Add withExecutor(...).");
            boolean phaseFromStart =
                    anchor instanceof Anchor.AtTime && interval != null && !interval.equals(Duration.ofDays(1));
            refuseIf(
                    (anchor == null && !aligned) || phaseFromStart || (isOnce() && delay != null),
                    "claimedBy needs runs that fall at the same instants whenever a replica starts. Use aligned(), at(Instant), a daily time or a market.");
        }
        if (until != null && anchor instanceof Anchor.AtInstant at) {
            refuseIf(
                    at.instant().isAfter(until), at.setting() + " is after until(" + until + "). Correct one of them.");
        }
    }

    private void refuseIf(boolean wrong, String problem) {
        if (wrong) {
            throw new IllegalStateException(name() + ": " + problem);
        }
    }

    /** The schedule in words. */
    @Override
    public String toString() {
        StringJoiner words = new StringJoiner(", ", name() + ": ", " (" + zone() + ")");
        words.add(cadence());
        if (aligned) {
            words.add("aligned");
        }
        if (includingClose) {
            words.add("including each close");
        }
        addIfSet(words, "on ", days);
        addIfSet(words, "after a delay of ", delay == null || delay.isZero() ? null : Words.of(delay));
        addIfSet(words, "", maxRuns == Long.MAX_VALUE ? null : Words.count(maxRuns, "time"));
        addIfSet(words, "until ", until);
        addIfSet(words, "except ", exclusions == null ? null : KnownExclusions.describe(exclusions));
        addIfSet(words, "resuming from ", lastRun);
        addIfSet(words, "", lateRuns);
        return words.toString();
    }

    private String cadence() {
        if (interval != null) {
            return "every " + Words.of(interval).replaceFirst("^1 ", "")
                    + (anchor == null ? "" : (anchor instanceof Anchor.WhileOpen ? " " : " starting ") + anchor);
        }
        if (anchor == null) {
            return "once";
        }
        return (isOnce() ? "once " : anchor instanceof Anchor.AtTime ? "daily " : "") + anchor;
    }

    private static void addIfSet(StringJoiner words, String prefix, @Nullable Object value) {
        if (value != null) {
            words.add(prefix + value);
        }
    }
}
