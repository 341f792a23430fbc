package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.Run;
import dev.escapement.schedule.RunClaim;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Deals with a schedule's occurrences as they fall due: each is run or reported, once. For the thread that holds the
 * schedule, though any may read the volatile fields.
 *
 * <p>Each step makes its event first, then moves {@link #previous} on, and then calls the user's code. So a step that runs
 * out of memory has not happened, and can be tried again.
 */
final class Runner<T> {
    volatile long runCount;
    volatile @Nullable T lastResult;
    volatile @Nullable Throwable lastFailure;

    /** The last occurrence that was run or skipped. Another thread may read it after the state of a {@link QueuedRun}. */
    @Nullable
    Occurrence previous;

    final Listeners listeners;
    final Pauses pauses = new Pauses();

    private final LiveSchedule<T> schedule;
    private final EventFactory events;
    private final Plan plan;
    private final ScheduleClock clock;
    private final Job<T> job;
    private final RunPreconditions preconditions;

    /** Whether anyone sees a run that goes well. If not, its event is not made. */
    private final boolean observed;

    private long troubledSkips;

    /** The overdue run that was chosen, and queued again to take its place in the order. It is not chosen against. */
    private @Nullable Instant chosenTime;

    /** The overdue runs up to this have all been found excluded. */
    private @Nullable Instant excludedThrough;

    Runner(LiveSchedule<T> schedule, EventFactory events, Plan plan, ScheduleClock clock, Job<T> job) {
        this.schedule = schedule;
        this.events = events;
        this.plan = plan;
        this.clock = clock;
        this.job = job;
        listeners = Listeners.of(plan.spec.listeners());
        preconditions = new RunPreconditions(plan, clock);
        observed = job.runTask != null || listeners != Listeners.LOGGING;
    }

    /**
     * Does nothing if it is not due by the clock's last reading.
     *
     * @param settled why it is skipped, if that is known already
     */
    void dealWith(NextRun next, RunPreconditions.@Nullable Verdict settled) {
        Occurrence due = next.due();
        if (due != null && next.isExit()) {
            if (clock.hasReached(due.time())) {
                exit(due);
            }
        } else if (due != null && clock.hasReached(due.time()) && !plan.isPastTheEnd(due.time(), clock.shiftNs)) {
            chooseAndJudge(due, settled);
        }
    }

    private void chooseAndJudge(Occurrence due, RunPreconditions.@Nullable Verdict settled) {
        Occurrence chosen = due.time().equals(chosenTime) || isKnownExcluded(due) ? due : choose(due, settled == null);
        boolean missedSome = chosen.time().isAfter(due.time());
        if (missedSome) {
            skip(Skip.Reason.MISSED, due, plan.before(due, chosen), plan.count(due, chosen), null);
            if (clock.followsWallClock && plan.spec.executor() == null && settled == null) {
                chosenTime = chosen.time();
                return;
            }
            clock.read();
        }
        boolean pausedForAnother = missedSome && settled != null && settled.reason() == Skip.Reason.PAUSED;
        RunPreconditions.Verdict verdict = pauses.skips(chosen.time())
                ? RunPreconditions.Verdict.PAUSED
                : settled != null && !pausedForAnother ? settled : judge(chosen);
        if (verdict != null) {
            skip(verdict.reason(), chosen, chosen, 1, verdict.cause());
        } else if (clock.hasReached(chosen.time()) && (preconditions.claimed != null || !schedule.isEnding())) {
            // A claim that is won has its run, since no other replica will. After a step back, it is planned again.
            Occurrence made = plan.spec.onExit() == null ? chosen : chosen.as(Occurrence.Role.ENTERED, chosen.time());
            run(made, events.run(schedule.handle, runCount + 1, clock.onWallClock(chosen), clock.wallNow), 0);
            preconditions.claimed = null;
        }
    }

    private Occurrence choose(Occurrence due, boolean askExclusions) {
        Occurrence latest = plan.latestDue(due, clock.now, clock.shiftNs);
        if (!latest.time().isAfter(due.time())
                || !askExclusions
                || plan.spec.exclusions() == null
                || pauses.isPaused()) {
            return latest;
        }
        Occurrence allowed = plan.latestAllowed(due, latest, preconditions::isExcluded);
        if (allowed == null && Plan.isFew(plan.count(due, latest))) {
            excludedThrough = latest.time();
            return due;
        }
        return allowed == null ? latest : allowed;
    }

    private RunPreconditions.@Nullable Verdict judge(Occurrence chosen) {
        RunPreconditions.Verdict verdict =
                isKnownExcluded(chosen) ? RunPreconditions.Verdict.EXCLUDED : preconditions.judge(chosen);
        RunClaim claim = plan.spec.claim();
        return verdict != null || claim == null || schedule.isEnding() ? verdict : preconditions.claim(claim, chosen);
    }

    private boolean isKnownExcluded(Occurrence occurrence) {
        return excludedThrough != null && !occurrence.time().isAfter(excludedThrough);
    }

    /** See {@link LiveSchedule#fetch}. The result only keeps the reads from being optimised away. */
    boolean fetch() {
        return runCount == 0 && job.runnable instanceof Callable;
    }

    boolean owesExit() {
        return previous != null && previous.role() == Occurrence.Role.ENTERED;
    }

    /** For a schedule that is ending. */
    void exitIfOwed(Instant now) {
        if (owesExit()) {
            clock.wallNow = now;
            exit(requireNonNull(previous).as(Occurrence.Role.EXIT, now));
        }
    }

    private void exit(Occurrence exit) {
        Run run = events.run(schedule.handle, runCount, exit, clock.wallNow);
        previous = exit;
        try {
            requireNonNull(plan.spec.onExit()).run();
        } catch (Throwable failure) {
            lastFailure = failure;
            listeners.failed(run, failure);
        }
    }

    /** Reports a run whose claim was won, if the schedule is ending without it. */
    void giveUpClaim() {
        Occurrence claimed = preconditions.claimed;
        if (claimed != null) {
            skip(
                    Skip.Reason.CLAIM_FAILED,
                    claimed,
                    claimed,
                    1,
                    new CancellationException("The claim was won, but the schedule ended before the run"));
        }
    }

    /** For a run that has nothing to ask, and whose lateness is of no consequence. */
    void runPunctual(Occurrence due, long latenessNs) {
        run(due, observed ? event(due, runCount + 1, latenessNs) : null, latenessNs);
    }

    private void run(Occurrence occurrence, @Nullable Run run, long latenessNs) {
        previous = occurrence;
        long number = runCount + 1;
        runCount = number;
        if (run != null) {
            listeners.started(run);
        }
        T result = null;
        try {
            if (job.runnable != null) {
                job.runnable.run();
            } else if (job.callable != null) {
                result = job.callable.call();
            } else {
                requireNonNull(job.runTask).run(requireNonNull(run));
            }
        } catch (Throwable failure) {
            lastResult = null;
            lastFailure = failure;
            listeners.failed(run != null ? run : event(occurrence, number, latenessNs), failure);
            return;
        }
        // A volatile write costs a fence, and most runs change neither.
        if (result != null || lastResult != null) {
            lastResult = result;
        }
        if (lastFailure != null) {
            lastFailure = null;
        }
        if (run != null) {
            listeners.succeeded(run, result);
        }
    }

    private Run event(Occurrence occurrence, long number, long latenessNs) {
        return events.run(schedule.handle, number, occurrence, occurrence.time().plusNanos(latenessNs));
    }

    private void skip(Skip.Reason reason, Occurrence first, Occurrence last, long count, @Nullable Throwable cause) {
        boolean asked = reason == Skip.Reason.EXCLUDED
                || reason == Skip.Reason.PAUSED
                || reason == Skip.Reason.CLAIMED_ELSEWHERE;
        Skip skip = events.skip(
                schedule.handle,
                reason,
                clock.onWallClock(first).time(),
                clock.wallNow,
                count,
                cause,
                asked ? 0 : troubledSkips + 1);
        previous = last;
        preconditions.claimed = null;
        troubledSkips += asked ? 0 : 1;
        listeners.skipped(skip);
    }
}
