package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Anchor;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A started schedule: wait in a queue for the next occurrence, deal with it, plan the one after, and so on until it ends.
 *
 * <p>One thread at a time holds it; see {@link QueuedRun}. A thread with a request, for the end or for a new plan, writes
 * it and then tries to take the schedule. The holder lets go and then looks for requests. So one of them deals with it,
 * and neither waits for the other.
 */
final class LiveSchedule<T> {
    private record Ending(
            ScheduleEnd.Reason reason, @Nullable Throwable cause) {}

    private static final Ending COMPLETED = new Ending(ScheduleEnd.Reason.COMPLETED, null);

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<LiveSchedule, @Nullable Ending> ENDING =
            AtomicReferenceFieldUpdater.newUpdater(LiveSchedule.class, Ending.class, "ending");

    @SuppressWarnings("rawtypes")
    private static final AtomicIntegerFieldUpdater<LiveSchedule> CHANGES =
            AtomicIntegerFieldUpdater.newUpdater(LiveSchedule.class, "changes");

    final ScheduleSpec spec;
    final long startOrder;
    final LiveHandle<T> handle = new LiveHandle<>(this);
    final ScheduleClock clock;
    final Plan plan;
    final Runner<T> runner;
    final CompletableFuture<ScheduleEnd> completion = new CompletableFuture<>();

    /** Its latest place in a queue. */
    volatile @Nullable QueuedRun queued;

    /** Somebody may wait for the end, even in another task of the same instant, so it must not be put off. */
    volatile boolean endIsAwaited;

    private final SchedulerRuntime runtime;
    private final RunPlanner planner;
    private final @Nullable Executor executor;
    private final Runnable onChange = this::onChange;

    private volatile @Nullable Ending ending;
    private volatile int changes;

    /** Nobody holds it and it is in no queue, for want of memory or on the way to its last exit. Whoever clears this holds it. */
    private final AtomicBoolean stalled = new AtomicBoolean();

    private boolean exitOffered;

    /** What was thrown while a run was dealt with, for {@link #proceed} to answer. */
    private @Nullable Throwable troubled;

    /** The thread that makes a schedule holds it. */
    LiveSchedule(SchedulerRuntime runtime, ScheduleSpec spec, Job<T> job, long startOrder) {
        this.runtime = runtime;
        this.spec = spec;
        this.startOrder = startOrder;
        executor = spec.executor();
        clock = new ScheduleClock(runtime, spec);
        plan = new Plan(spec, clock.startTime);
        runner = new Runner<>(this, runtime, job);
        planner = new RunPlanner(runtime, this);
    }

    /** If this throws, it has left nothing behind. */
    void start() {
        QueuedRun first = null;
        try {
            runtime.add(this);
            // Before the first plan, so that no change falls between the two.
            for (BusinessCalendar calendar : spec.calendars()) {
                calendar.addChangeListener(onChange);
            }
            if (spec.predecessor() instanceof InternalHandle<?> predecessor) {
                predecessor.successors().add(runner.unplanned);
            }
            first = planner.next(queued, changes);
            if (first != null) {
                // After the watch has begun, so that a shutdown is either seen here or ends the schedule.
                if (runtime.executorWatch.isShutDown()) {
                    throw new RejectedExecutionException("The scheduler's executor has been shut down.");
                }
                if (runtime.listeners.recorded
                        && !runtime.isReplay()
                        && !first.next.time().isAfter(clock.startTime)) {
                    handle.successors().keepFirstRuns(runtime.monotonicClock);
                }
                queued = first;
                first.queue.add(first);
                first.queue.wakeUps.updateOrThrow();
            }
        } catch (Throwable failure) {
            if (first == null || queued == null || first.move(QueuedRun.WAITING, QueuedRun.WITHDRAWN)) {
                if (first != null) {
                    dequeue(first);
                }
                unregister();
                throw failure;
            }
            // Another thread has taken it, so it has started all the same.
            first.queue.wakeUps.update();
        }
        if (first == null || takeBackForRequest(first)) {
            proceed();
        }
    }

    /** For a {@link Dispatcher}. Never throws. {@code refusal} is what the executor threw, if the task cannot run here. */
    void onDue(QueuedRun run, @Nullable Throwable refusal) {
        if (executor != null) {
            handOff(run, executor);
        } else if (run.move(QueuedRun.WAITING, QueuedRun.CLAIMED)) {
            dealWith(run, refusal, false);
            proceed();
        }
    }

    /**
     * As {@link #onDue}, for a caller that will call {@link #planIfDeferred}. A crowd of runs waits on this while it is
     * not yet fully compiled, so it makes no call that it can do without.
     */
    void onDueInBatch(QueuedRun run, long latenessNs) {
        if (executor != null) {
            handOff(run, executor);
        } else if (QueuedRun.STATE.compareAndSet(run, QueuedRun.WAITING, QueuedRun.CLAIMED)) {
            Occurrence due = run.unconditional;
            if (due != null
                    && latenessNs < run.punctualNs
                    && runner.pauses.latest == null
                    && run.changes == changes
                    && ending == null) {
                try {
                    runner.runPunctual(due, latenessNs);
                } catch (Throwable failure) {
                    troubled = failure;
                }
            } else {
                dealWith(run, null, false);
            }
            run.state = QueuedRun.RAN;
            // Pairs with requestEnd and the handle's completion(), which write and then try to take the schedule.
            // After an exit, an entry may be due at the same instant, and must take its place in the order.
            if (ending != null || run.isExit || (endIsAwaited && mayBeOver())) {
                planIfDeferred(run);
            }
        }
    }

    private void handOff(QueuedRun run, Executor own) {
        try {
            new HandOff(runtime, run, runner.pauses.isPaused()).to(own);
        } catch (OutOfMemoryError full) {
            if (run.move(QueuedRun.WAITING, QueuedRun.WITHDRAWN)) {
                stall(full);
            }
        }
    }

    /** For the holder. Never throws. */
    void dealWith(QueuedRun run, @Nullable Throwable refusal, boolean pausedWhenDue) {
        try {
            run.queue.dispatcher.beforeUserCode();
            NextRun next = run.next;
            clock.read();
            if (!isCurrent(run) && next.kind() == NextRun.Kind.PLANNED) {
                // Planned here, or a calendar that changes often would keep sending it to the back of a busy pool.
                next = runner.nextPlanned();
                clock.read();
            }
            if (next != null && ending == null) {
                runner.dealWith(
                        next,
                        pausedWhenDue
                                        && next.kind() != NextRun.Kind.EXTRA
                                        && next.time().equals(run.next.time())
                                ? RunPreconditions.Verdict.PAUSED
                                : refusal == null ? null : new RunPreconditions.Verdict(Skip.Reason.REJECTED, refusal));
            }
        } catch (Throwable failure) {
            troubled = failure;
        }
    }

    void planIfDeferred(QueuedRun run) {
        if (run.move(QueuedRun.RAN, QueuedRun.WITHDRAWN)) {
            proceed();
        }
    }

    /** Ends a schedule that has had its last run, without waiting for the other runs of that instant. */
    void endIfOver() {
        QueuedRun run = queued;
        if (run != null && run.state == QueuedRun.RAN && mayBeOver()) {
            planIfDeferred(run);
        }
    }

    private boolean mayBeOver() {
        return spec.isOnce()
                || spec.until() != null
                || spec.anchor() instanceof Anchor.Following
                || (spec.anchor() instanceof Anchor.ByCron byCron
                        && !byCron.cron().years().isEmpty())
                || runner.runCount >= spec.maxRuns();
    }

    boolean requestEnd(ScheduleEnd.Reason reason) {
        endIfOver();
        if (!ENDING.compareAndSet(this, null, new Ending(reason, null))) {
            return false;
        }
        QueuedRun run = queued;
        if (run != null && run.withdraw()) {
            dequeue(run);
            proceed();
        } else {
            resumeIfStalled();
        }
        return true;
    }

    /** Reads what {@link #onDueInBatch} will, to bring it into the cache. Any thread may call it. */
    void fetch(QueuedRun run) {
        if (ending == null && runner.pauses.latest == null && run.unconditional != null) {
            runner.fetch();
        }
    }

    boolean isEnding() {
        return ending != null;
    }

    /** Whether nothing has changed since that run was planned. */
    boolean isCurrent(QueuedRun run) {
        return run.changes == changes;
    }

    void resumeIfStalled() {
        if (stalled.compareAndSet(true, false)) {
            proceed();
        }
    }

    /** A calendar has changed, or a request has been made of {@link UnplannedRuns}. */
    void onChange() {
        CHANGES.incrementAndGet(this);
        QueuedRun run = queued;
        if (run != null && takeBackIfMoved(run)) {
            proceed();
        }
    }

    /** For the holder: carries on until the schedule waits in a queue, or has ended. Never throws. */
    void proceed() {
        try {
            Throwable failure = troubled;
            troubled = null;
            if (failure == null) {
                failure = planAndQueue();
            }
            if (failure != null && Recovery.isOutOfMemory(failure)) {
                stall(failure);
            } else if (failure != null) {
                ENDING.compareAndSet(this, null, new Ending(ScheduleEnd.Reason.FAILED, failure));
                finish();
            }
        } catch (OutOfMemoryError full) {
            stall(full);
        }
    }

    /** Returns what was thrown, if this thread still holds the schedule. */
    private @Nullable Throwable planAndQueue() {
        while (true) {
            QueuedRun run;
            try {
                run = isEnding() ? null : planner.next(queued, changes);
            } catch (Throwable failure) {
                return failure;
            }
            if (run == null) {
                finish();
                return null;
            }
            queued = run;
            try {
                run.queue.add(run);
            } catch (OutOfMemoryError full) {
                if (run.move(QueuedRun.WAITING, QueuedRun.WITHDRAWN)) {
                    return full;
                }
            }
            run.queue.wakeUps.update();
            if (!takeBackForRequest(run)) {
                return null;
            }
        }
    }

    /** After letting go. Pairs with the requests, which are written before their attempt to take the schedule. */
    private boolean takeBackForRequest(QueuedRun run) {
        if (isEnding() && run.withdraw()) {
            dequeue(run);
            return true;
        }
        return !isCurrent(run) && takeBackIfMoved(run);
    }

    /** A run that a change has not moved is left in its queue, since taking it out might cost it its place in the order. */
    private boolean takeBackIfMoved(QueuedRun run) {
        int seen = changes;
        if (run.state == QueuedRun.WAITING && planner.isUnmoved(run)) {
            run.changes = seen;
        } else if (run.move(QueuedRun.WAITING, QueuedRun.WITHDRAWN)) {
            dequeue(run);
            return true;
        }
        return false;
    }

    private static void dequeue(QueuedRun run) {
        run.queue.remove(run);
        run.queue.wakeUps.update();
    }

    private void stall(Throwable cause) {
        stalled.set(true);
        runtime.stalled(cause);
    }

    /** The schedule is never let go of after this, unless memory runs out before anyone has been told. */
    private void finish() {
        ScheduleEnd inherited = runner.unplanned.predecessorEnd;
        ENDING.compareAndSet(
                this,
                null,
                inherited == null
                        ? COMPLETED
                        : new Ending(inherited.reason(), inherited.cause().orElse(null)));
        Ending how = requireNonNull(ending);
        // At a shutdown the exit runs here, since whoever closes the timer may stop that executor next.
        if (executor != null
                && runner.owesExit()
                && !exitOffered
                && how.reason != ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN) {
            exitOffered = true;
            // The holder is whoever wins the flag: the executor, or this thread if that refuses.
            stalled.set(true);
            try {
                executor.execute(this::resumeIfStalled);
            } catch (Throwable refusal) {
                resumeIfStalled();
            }
            return;
        }
        if (runner.unplanned.retry != null) {
            clock.wallNow = endTime();
            new UnplannedRunner(this).dropRetry();
        }
        runner.exitIfOwed(endTime());
        runner.giveUpClaim();
        ScheduleEnd end = runtime.events.end(handle, how.reason, endTime(), how.cause);
        unregister();
        runner.listeners.ended(end);
        completion.complete(end);
    }

    private void unregister() {
        for (BusinessCalendar calendar : spec.calendars()) {
            calendar.removeChangeListener(onChange);
        }
        if (spec.predecessor() instanceof InternalHandle<?> predecessor) {
            predecessor.successors().remove(runner.unplanned);
        }
        runtime.remove(this);
    }

    private Instant endTime() {
        try {
            return runtime.clock.instant();
        } catch (RuntimeException brokenClock) {
            // A clock that throws may be the very failure that is being reported.
            return clock.wallNow;
        }
    }

    /** For the timer's reports. */
    @Override
    public String toString() {
        return Lines.oneLine(spec.name());
    }
}
