package dev.escapement.schedule;

import dev.escapement.calendar.CalendarRangeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The last word on whether a run that is due happens: its exclusions, its lateness and its claim, in that order. For the
 * holder of the schedule's {@link Turn} alone.
 */
final class Gate {
    /** Why the run is skipped. */
    record Verdict(Skip.Reason reason, @Nullable Throwable cause) {
        static final Verdict PAUSED = new Verdict(Skip.Reason.PAUSED, null);
    }

    private final Plan plan;
    private final ScheduleClock clock;

    /** A run that a step back puts off is judged again, and a second claim would lose to its own first. */
    private @Nullable Instant lastClaimed;

    Gate(Plan plan, ScheduleClock clock) {
        this.plan = plan;
        this.clock = clock;
    }

    /** Returns null if it may run. */
    @Nullable
    Verdict judge(Occurrence occurrence, Instant wallTime) {
        Verdict verdict = plan.settings.exclusions == null ? null : askExclusions(wallTime);
        if (verdict == null) {
            verdict = checkLateness(occurrence);
        }
        RunClaim claim = plan.settings.claim;
        if (verdict == null && claim != null && !wallTime.equals(lastClaimed)) {
            verdict = ask(claim, wallTime);
            return verdict == null ? checkLateness(occurrence) : verdict;
        }
        return verdict;
    }

    private @Nullable Verdict checkLateness(Occurrence occurrence) {
        Skip.Reason reason = plan.tooLate(occurrence, clock.now());
        return reason == null ? null : new Verdict(reason, null);
    }

    private @Nullable Verdict askExclusions(Instant wallTime) {
        try {
            return plan.excludes(wallTime) ? new Verdict(Skip.Reason.EXCLUDED, null) : null;
        } catch (CalendarRangeException endsTheSchedule) {
            throw endsTheSchedule;
        } catch (Throwable failure) {
            return new Verdict(Skip.Reason.EXCLUSIONS_FAILED, failure);
        } finally {
            // The user's code may have taken any time.
            clock.read();
        }
    }

    private @Nullable Verdict ask(RunClaim claim, Instant wallTime) {
        try {
            if (!claim.tryClaim(plan.settings.name(), wallTime)) {
                return new Verdict(Skip.Reason.CLAIMED_ELSEWHERE, null);
            }
            lastClaimed = wallTime;
            return null;
        } catch (Throwable failure) {
            return new Verdict(Skip.Reason.CLAIM_FAILED, failure);
        } finally {
            clock.read();
        }
    }
}
