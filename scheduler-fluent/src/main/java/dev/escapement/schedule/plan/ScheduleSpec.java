package dev.escapement.schedule.plan;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.schedule.DateRule;
import dev.escapement.schedule.Exclusions;
import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.RunClaim;
import dev.escapement.schedule.ScheduleHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a schedule has been told, but for its task. Null means not set. It may contradict itself, which
 * making a {@link Plan} finds out.
 *
 * @param zoneIsClocks whether nothing names a zone, so that it has that of the scheduler's clock
 * @param calendars all that its runs depend on
 */
public record ScheduleSpec(
        long taskId,
        @Nullable String givenName,
        @Nullable Anchor anchor,
        @Nullable Duration delay,
        @Nullable Duration interval,
        long maxRuns,
        boolean aligned,
        boolean includingClose,
        @Nullable DateRule days,
        ZoneId zone,
        boolean zoneIsClocks,
        @Nullable Instant until,
        @Nullable Resumption resumption,
        @Nullable LatePolicy latePolicy,
        @Nullable Exclusions exclusions,
        List<BusinessCalendar> calendars,
        int priority,
        @Nullable Executor executor,
        @Nullable RunClaim claim,
        @Nullable RetryPolicy retry,
        @Nullable Duration timeout,
        List<ExecutionListener> listeners) {

    /**
     * Where a restarted schedule carries on.
     *
     * @param afterRun whether the time stands for a run that is done, and so for its whole day, session or period
     */
    public record Resumption(Instant time, boolean afterRun) {
        /** The call that set it, for error messages. */
        public String setting() {
            return afterRun ? "resumeAfterRun" : "resumeFrom";
        }
    }

    /** What is done about overdue runs. {@code windowNs} is how late a run may start. */
    public record LatePolicy(boolean catchesUp, long windowNs) {
        public static final LatePolicy RUN_LATEST = new LatePolicy(false, Long.MAX_VALUE);
    }

    /** Up to {@code retries} more attempts, with a delay that doubles. */
    public record RetryPolicy(int retries, Duration firstDelay) {
        /** How long to wait after an attempt has failed, or null if it was the last. */
        @Nullable
        Duration delayAfter(int attempt) {
            long firstNs = firstDelay.toNanos();
            int doublings = Math.min(attempt - 1, Long.numberOfLeadingZeros(firstNs) - 2);
            return attempt > retries ? null : Duration.ofNanos(firstNs << Math.max(0, doublings));
        }
    }

    /** The same schedule, carrying on from an instant. Its delay has passed. */
    public ScheduleSpec resumed(Instant time, boolean afterRun) {
        return new ScheduleSpec(
                taskId,
                givenName,
                anchor,
                null,
                interval,
                maxRuns,
                aligned,
                includingClose,
                days,
                zone,
                zoneIsClocks,
                until,
                new Resumption(time, afterRun),
                latePolicy,
                exclusions,
                calendars,
                priority,
                executor,
                claim,
                retry,
                timeout,
                listeners);
    }

    /** Null unless it runs {@code after} another schedule. */
    public @Nullable ScheduleHandle<?> predecessor() {
        return anchor instanceof Anchor.After after ? after.predecessor() : null;
    }

    public String name() {
        return givenName != null ? givenName : "schedule-" + taskId;
    }

    public boolean followsWallClock() {
        return anchor != null || aligned || days != null;
    }

    /** Null unless it runs {@code during} a market's hours. */
    public @Nullable Runnable onExit() {
        return anchor instanceof Anchor.During during ? during.onExit() : null;
    }

    public boolean isOnce() {
        return interval == null && (anchor == null || anchor.instant() != null);
    }

    /** The settings so far. Not thread-safe. */
    public static final class Builder {
        public final long taskId;
        public final List<BusinessCalendar> calendars = new ArrayList<>();
        public final List<ExecutionListener> listeners = new ArrayList<>();

        public @Nullable String name;
        public @Nullable Anchor anchor;
        public @Nullable Duration delay;
        public @Nullable Duration interval;
        public long maxRuns = Long.MAX_VALUE;
        public boolean aligned;
        public boolean includingClose;
        public @Nullable DateRule days;
        public @Nullable ZoneId zone;
        public @Nullable Instant until;
        public @Nullable Resumption resumption;
        public @Nullable LatePolicy latePolicy;
        public @Nullable Exclusions exclusions;
        public @Nullable Integer priority;
        public @Nullable Executor executor;
        public @Nullable RunClaim claim;
        public @Nullable RetryPolicy retry;
        public @Nullable Duration timeout;

        private final ZoneId clockZone;

        public Builder(long taskId, ZoneId clockZone) {
            this.taskId = taskId;
            this.clockZone = clockZone;
        }

        public ScheduleSpec build() {
            ZoneId named = zone != null || anchor == null ? zone : anchor.zone();
            return new ScheduleSpec(
                    taskId,
                    name,
                    anchor,
                    delay,
                    interval,
                    maxRuns,
                    aligned,
                    includingClose,
                    days,
                    named != null ? named : clockZone,
                    named == null,
                    until,
                    resumption,
                    latePolicy,
                    exclusions,
                    List.copyOf(calendars),
                    priority == null ? 0 : priority,
                    executor,
                    claim,
                    retry,
                    timeout,
                    List.copyOf(listeners));
        }
    }
}
