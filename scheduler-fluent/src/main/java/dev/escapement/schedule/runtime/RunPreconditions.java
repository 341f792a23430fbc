package dev.escapement.schedule.runtime;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.schedule.RunClaim;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import org.jspecify.annotations.Nullable;

/**
 * The last word on whether a run that is due happens: its exclusions, its lateness and its claim, in that order. For the
 * thread that holds the schedule.
 */
final class RunPreconditions {
    /** Why the run is skipped. */
    record Verdict(Skip.Reason reason, @Nullable Throwable cause) {
        static final Verdict PAUSED = new Verdict(Skip.Reason.PAUSED, null);
        static final Verdict EXCLUDED = new Verdict(Skip.Reason.EXCLUDED, null);
    }

    /**
     * The run whose claim is won, until it is run or reported. One that a step back puts off is judged again, and a second
     * claim would lose to its own first.
     */
    @Nullable
    Occurrence claimed;

    private final Plan plan;
    private final ScheduleClock clock;

    RunPreconditions(Plan plan, ScheduleClock clock) {
        this.plan = plan;
        this.clock = clock;
    }

    /** Returns null if it may run, but for its claim. */
    @Nullable
    Verdict judge(Occurrence occurrence) {
        Verdict verdict = askExclusions(occurrence);
        return verdict == null ? checkLateness(occurrence) : verdict;
    }

    /** Returns null if it may run. */
    @Nullable
    Verdict claim(RunClaim claim, Occurrence occurrence) {
        if (claimed != null && claimed.time().equals(occurrence.time())) {
            return null;
        }
        try {
            if (!claim.tryClaim(plan.spec.name(), occurrence.time())) {
                return new Verdict(Skip.Reason.CLAIMED_ELSEWHERE, null);
            }
            claimed = occurrence;
        } catch (Throwable failure) {
            return new Verdict(Skip.Reason.CLAIM_FAILED, failure);
        } finally {
            clock.read();
        }
        return checkLateness(occurrence);
    }

    /** For the choice among overdue runs. One for which they throw is chosen, and reported when they are asked again. */
    boolean isExcluded(Occurrence occurrence) {
        return plan.surelyExcludes(occurrence, clock.shiftNs);
    }

    private @Nullable Verdict checkLateness(Occurrence occurrence) {
        Skip.Reason reason = plan.tooLate(occurrence, clock.now);
        return reason == null ? null : new Verdict(reason, null);
    }

    @Nullable
    Verdict askExclusions(Occurrence occurrence) {
        if (plan.spec.exclusions() == null) {
            return null;
        }
        try {
            return plan.excludes(occurrence, clock.shiftNs) ? Verdict.EXCLUDED : null;
        } catch (CalendarRangeException | OutOfMemoryError notTheirFault) {
            throw notTheirFault;
        } catch (Throwable failure) {
            return new Verdict(Skip.Reason.EXCLUSIONS_FAILED, failure);
        } finally {
            // The user's code may have taken any time.
            clock.read();
        }
    }
}
