package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.Run;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.UnplannedTimes;
import org.jspecify.annotations.Nullable;

/** Makes or reports the {@link UnplannedRuns} as they come up, in the steps that {@link Runner} takes. For the thread that holds the schedule. */
final class UnplannedRunner {
    private final ScheduleSpec spec;
    private final ScheduleClock clock;
    private final Runner<?> runner;
    private final UnplannedRuns unplanned;

    UnplannedRunner(LiveSchedule<?> schedule) {
        spec = schedule.spec;
        clock = schedule.clock;
        runner = schedule.runner;
        unplanned = runner.unplanned;
    }

    void dealWith(NextRun next, RunPreconditions.@Nullable Verdict settled) {
        if (next.kind() == NextRun.Kind.RETRY) {
            retry(settled);
        } else if (next.kind() == NextRun.Kind.EXTRA) {
            runExtra(requireNonNull(next.due()), settled);
        } else {
            runAfterPredecessor(settled);
        }
    }

    private void retry(RunPreconditions.@Nullable Verdict settled) {
        UnplannedRuns.Retry retry = requireNonNull(unplanned.retry);
        if (!UnplannedTimes.mayRetryAt(spec, retry.run(), clock.now, runner.nextDue())) {
            dropRetry();
        } else if (clock.hasReached(retry.time())) {
            if (judgeUnplanned(retry.run(), settled) != null) {
                dropRetry();
                return;
            }
            Run run = runner.event(retry.run(), runner.runCount, retry.attempt());
            unplanned.retry = null;
            runner.run(retry.run(), run, runner.runCount, 0);
        }
    }

    /** Reports a retry that was planned and will not be made, if there is one. */
    void dropRetry() {
        UnplannedRuns.Retry retry = unplanned.retry;
        if (retry != null) {
            Skip skip = runner.skipEvent(Skip.Reason.RETRY_DROPPED, retry.run(), 1, retry.lastFailure());
            unplanned.retry = null;
            runner.listeners.skipped(skip);
            runner.tellSuccessors(retry.run(), retry.lastFailure());
        }
    }

    private void runExtra(Occurrence extra, RunPreconditions.@Nullable Verdict settled) {
        if (settled != null && settled.reason() == Skip.Reason.REJECTED) {
            Skip skip = runner.skipEvent(settled.reason(), extra, 1, settled.cause());
            unplanned.extraStarts();
            runner.listeners.skipped(skip);
        } else {
            Run run = runner.event(extra, runner.runCount, 1);
            unplanned.extraStarts();
            runner.run(extra, run, runner.runCount, 0);
        }
    }

    private void runAfterPredecessor(RunPreconditions.@Nullable Verdict settled) {
        UnplannedRuns.Outcome outcome = requireNonNull(unplanned.firstOutcome());
        Occurrence due = outcome.run();
        if (!UnplannedTimes.isOnChosenDay(spec, due)) {
            unplanned.removeFirstOutcome();
            return;
        }
        RunPreconditions.Verdict verdict = outcome.failure() != null
                ? new RunPreconditions.Verdict(Skip.Reason.PREDECESSOR_FAILED, outcome.failure())
                : judgeUnplanned(due, settled);
        if (verdict == null) {
            long number = runner.runCount + (due.role() == Occurrence.Role.EXTRA ? 0 : 1);
            Run run = runner.event(due, number, 1);
            unplanned.removeFirstOutcome();
            runner.run(due, run, number, 0);
        } else {
            Skip skip = runner.skipEvent(verdict.reason(), due, 1, verdict.cause());
            unplanned.removeFirstOutcome();
            runner.listeners.skipped(skip);
            if (outcome.failure() != null) {
                runner.tellSuccessors(due, outcome.failure());
            }
        }
    }

    private RunPreconditions.@Nullable Verdict judgeUnplanned(
            Occurrence run, RunPreconditions.@Nullable Verdict settled) {
        return runner.pauses.isPaused()
                ? RunPreconditions.Verdict.PAUSED
                : settled != null ? settled : runner.preconditions.askExclusions(run);
    }
}
