package dev.escapement.schedule.durable;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.calendar.CalendarRangeException;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.UnplannedTimes;
import dev.escapement.schedule.runtime.EventFactory;
import dev.escapement.schedule.runtime.NextRun;
import dev.escapement.schedule.runtime.TimedCall;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One step of a schedule, by the replica that has picked its row: at most one attempt, or else some skips. It changes a copy of
 * the progress, which is saved afterwards. So a replica that dies has changed nothing, and the step is taken again.
 */
final class ScheduleStep<T> {
    private static final long REFUSAL_PAUSE_NS = SECONDS.toNanos(1);

    private final DurableSchedule<T> schedule;
    private final ScheduleSpec spec;
    private final Progress progress;
    private final Replica replica;
    private final Instant now;
    private final boolean begun;

    /** Whether the run failed because its executor refused it, or this replica is stopping, so that the step must not count. */
    private boolean cutShort;

    ScheduleStep(DurableSchedule<T> schedule, Progress progress) {
        this.schedule = schedule;
        this.progress = progress;
        spec = schedule.spec;
        replica = schedule.replica;
        now = replica.clock.instant();
        begun = progress.begun;
    }

    /** Returns false if the step is to be left to another replica. */
    boolean take() {
        boolean chosen = progress.chosen || begun;
        progress.chosen = false;
        progress.begun = false;
        NextRun next = schedule.nextPlanned(progress);
        Instant extraTime = schedule.extraTime.get();
        if (extraTime != null && !chosen && (next == null || next.time().isAfter(extraTime))) {
            schedule.extraTime.set(null);
            attempt(UnplannedTimes.extra(spec, extraTime), 1);
        } else if (progress.retry != null) {
            retry(progress.retry.in(spec));
        } else if (schedule.predecessor != null) {
            follow(schedule.predecessor.progress());
        } else if (next != null && next.due() != null && !next.time().isAfter(now)) {
            chooseAndJudge(requireNonNull(ResumedPlans.of(spec, progress)), next.due(), chosen);
        }
        return !cutShort;
    }

    private void chooseAndJudge(Plan plan, Occurrence due, boolean chosenBefore) {
        Occurrence latest = chosenBefore ? due : plan.latestDue(due, now, 0);
        if (latest.time().isAfter(due.time())) {
            Occurrence chosen = plan.chooseOverdue(due, latest, each -> plan.surelyExcludes(each, 0));
            if (chosen == null) {
                for (Occurrence each = due;
                        each != null && !each.time().isAfter(latest.time());
                        each = plan.next(each, 0)) {
                    progress.passed(each);
                    skip(Skip.Reason.EXCLUDED, each, 1, null);
                }
                return;
            }
            if (chosen.time().isAfter(due.time())) {
                // Saved before the run, so that after a crash the run to make again is always the first after the last.
                progress.passed(plan.before(due, chosen));
                progress.chosen = true;
                skip(Skip.Reason.MISSED, due, plan.count(due, chosen), null);
                return;
            }
        }
        Skip.Reason late = plan.tooLate(due, now);
        // A run that was begun in time is finished. Nor is one late because an edit has moved it into the past.
        boolean excused = late == Skip.Reason.TOO_LATE
                && (begun
                        || (progress.due != null
                                && progress.due.isAfter(due.time())
                                && plan.tooLate(new Occurrence(progress.due), now) == null));
        progress.passed(due);
        if (progress.pauseSkips(due.time())) {
            skip(Skip.Reason.PAUSED, due, 1, null);
        } else if (isAllowed(due)) {
            if (late != null && !excused) {
                skip(late, due, 1, null);
            } else {
                progress.runs++;
                attempt(due, 1);
            }
        }
    }

    private void retry(Occurrence run) {
        boolean displaced = !UnplannedTimes.mayRetryAt(spec, run, now, schedule.nextDue(progress));
        if (!displaced && now.isBefore(progress.retryTime)) {
            return;
        }
        progress.retry = null;
        if (displaced || progress.isPaused() || schedule.firstPlan.surelyExcludes(run, 0)) {
            Throwable failure = schedule.handle.lastFailure().orElseGet(() -> failedElsewhere(spec.name()));
            skip(Skip.Reason.RETRY_DROPPED, run, 1, failure);
            finish(run, failure);
        } else {
            attempt(run, progress.retryAttempt);
        }
    }

    private void follow(Progress other) {
        String identity =
                other.identity(requireNonNull(schedule.predecessor).spec.name());
        if (!identity.equals(progress.follows)) {
            // A deployment has given it another predecessor, whose runs are owed only from where this one had got to.
            Instant from = requireNonNullElse(progress.last, progress.since);
            progress.follows = identity;
            progress.followed = other.finished
                    - other.recent.stream()
                            .filter(run -> run.time().isAfter(from))
                            .count();
        }
        long waiting = other.finished - progress.followed;
        if (waiting <= 0) {
            return;
        }
        long forgotten = waiting - other.recent.size();
        if (forgotten > 0) {
            progress.followed += forgotten;
            skip(
                    Skip.Reason.MISSED,
                    new Occurrence(requireNonNullElse(progress.last, progress.since)),
                    forgotten,
                    null);
            return;
        }
        StoredRun outcome = other.recent.get((int) -forgotten);
        Occurrence due = outcome.in(spec).forSuccessor();
        progress.followed++;
        progress.passed(due);
        if (!UnplannedTimes.isOnChosenDay(spec, due)) {
            return;
        }
        if (outcome.failed()) {
            ScheduleHandle<?> predecessor = requireNonNull(schedule.predecessor).handle;
            Throwable failure = predecessor.lastFailure().orElseGet(() -> failedElsewhere(predecessor.name()));
            skip(Skip.Reason.PREDECESSOR_FAILED, due, 1, failure);
            finish(due, failure);
        } else if (progress.isPaused()) {
            skip(Skip.Reason.PAUSED, due, 1, null);
        } else if (isAllowed(due)) {
            progress.runs += outcome.extra() ? 0 : 1;
            attempt(due, 1);
        }
    }

    /** Asks the exclusions, and reports the skip if there is one. */
    private boolean isAllowed(Occurrence due) {
        try {
            if (!schedule.firstPlan.excludes(due, 0)) {
                return true;
            }
            skip(Skip.Reason.EXCLUDED, due, 1, null);
        } catch (CalendarRangeException | OutOfMemoryError notTheirFault) {
            throw notTheirFault;
        } catch (Throwable failure) {
            skip(Skip.Reason.EXCLUSIONS_FAILED, due, 1, failure);
        }
        return false;
    }

    private void attempt(Occurrence due, int attempt) {
        Run run = replica.events.run(schedule.handle, progress.runs, attempt, due, replica.clock.instant());
        TimedCall<T> timed = spec.timeout() == null
                ? null
                : new TimedCall<>(
                        replica.runtime, schedule.job, run, spec.timeout(), ignored -> failed(due, run, ignored));
        schedule.running = run;
        schedule.listeners.started(run);
        T result;
        try {
            result = call(timed != null ? timed : () -> schedule.job.call(run));
        } catch (Throwable failure) {
            schedule.running = null;
            if (timed == null || !timed.isReported()) {
                failed(due, run, failure);
            }
            return;
        }
        schedule.running = null;
        schedule.lastResult = result;
        schedule.lastFailure = null;
        schedule.listeners.succeeded(run, result);
        finish(due, null);
    }

    /** The row stays picked, and its heartbeat goes on, for as long as this waits. */
    private @Nullable T call(Callable<@Nullable T> task) throws Throwable {
        if (spec.executor() == null) {
            return task.call();
        }
        FutureTask<@Nullable T> handedOff = new FutureTask<>(task);
        try {
            spec.executor().execute(handedOff);
            while (true) {
                try {
                    return handedOff.get(REFUSAL_PAUSE_NS, NANOSECONDS);
                } catch (TimeoutException stillWaiting) {
                    if (spec.executor() instanceof ExecutorService pool && pool.isTerminated() && !handedOff.isDone()) {
                        throw new RejectedExecutionException(
                                "The schedule's executor was stopped before the run began");
                    }
                }
            }
        } catch (RejectedExecutionException refusal) {
            cutShort = true;
            if (!isExecutorShutDown()) {
                LockSupport.parkNanos(REFUSAL_PAUSE_NS);
            }
            throw refusal;
        } catch (ExecutionException failure) {
            throw requireNonNull(failure.getCause());
        } finally {
            handedOff.cancel(true);
        }
    }

    private void failed(Occurrence due, Run run, Throwable failure) {
        schedule.lastResult = null;
        schedule.lastFailure = failure;
        if (isExecutorShutDown()) {
            schedule.requestEnd(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN, null);
        }
        cutShort |= replica.store.isClosing() || isExecutorShutDown();
        Instant retryTime =
                UnplannedTimes.retryTime(spec, due, run.attempt(), replica.clock.instant(), schedule.nextDue(progress));
        if (retryTime != null) {
            progress.retry = StoredRun.of(due, true);
            progress.retryAttempt = run.attempt() + 1;
            progress.retryTime = retryTime;
        }
        if (retryTime != null || cutShort) {
            replica.events.markForRetry(run);
        }
        schedule.listeners.failed(run, failure);
        if (!run.willRetry()) {
            finish(due, failure);
        }
    }

    private boolean isExecutorShutDown() {
        return spec.executor() instanceof ExecutorService pool && pool.isShutdown();
    }

    private void finish(Occurrence due, @Nullable Throwable failure) {
        progress.finish(StoredRun.of(due.forSuccessor(), failure != null));
        schedule.successors.finished(due, failure);
    }

    private void skip(Skip.Reason reason, Occurrence first, long count, @Nullable Throwable cause) {
        schedule.listeners.skipped(replica.events.skip(
                schedule.handle,
                reason,
                first.time(),
                now,
                count,
                cause,
                EventFactory.isTrouble(reason) ? ++schedule.troubledSkips : 0));
    }

    private static Throwable failedElsewhere(String name) {
        return new IllegalStateException(Lines.oneLine(name) + " failed on another replica, whose log has the cause.");
    }
}
