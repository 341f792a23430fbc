package dev.escapement.schedule.durable;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.Times;
import dev.escapement.schedule.plan.UnplannedTimes;
import dev.escapement.schedule.runtime.Job;
import dev.escapement.schedule.runtime.Listeners;
import dev.escapement.schedule.runtime.NextRun;
import dev.escapement.schedule.runtime.Successors;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One replica's side of a durable schedule. Thread-safe. */
final class DurableSchedule<T> {
    /** A request to pause or resume that the row has yet to hear of. */
    private record Pause(boolean paused, Instant time) {}

    private record Ending(
            ScheduleEnd.Reason reason, @Nullable Throwable cause) {}

    final Replica replica;
    final ScheduleSpec spec;
    final long startOrder;
    final DurableHandle<T> handle;
    final Job<T> job;
    final Successors successors = new Successors();
    final CompletableFuture<ScheduleEnd> completion = new CompletableFuture<>();
    final Listeners listeners;
    final @Nullable DurableSchedule<?> predecessor;
    final List<DurableSchedule<?>> durableSuccessors = new CopyOnWriteArrayList<>();
    final AtomicReference<@Nullable Instant> extraTime = new AtomicReference<>();
    final Runnable onCalendarChange = this::requestSync;

    /** As if it were to start with this replica. */
    final Plan firstPlan;

    volatile @Nullable Run running;
    volatile @Nullable T lastResult;
    volatile @Nullable Throwable lastFailure;

    /** For the thread that is taking a step. */
    long troubledSkips;

    private final Instant startTime;
    private final AtomicReference<@Nullable Pause> pause = new AtomicReference<>();
    private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();

    /** Held for a step, and for good at the end. */
    private final Semaphore stepping = new Semaphore(1);

    /** The newest that this replica has seen or made. It is never changed once it is here. */
    private final AtomicReference<@Nullable Progress> known = new AtomicReference<>();

    private volatile @Nullable Progress firstKnown;

    DurableSchedule(Replica replica, ScheduleSpec spec, Job<T> job, long startOrder) {
        this.replica = replica;
        this.spec = spec;
        this.job = job;
        this.startOrder = startOrder;
        handle = new DurableHandle<>(this);
        startTime = replica.clock.instant();
        firstPlan = new Plan(spec, startTime);
        listeners = replica.listeners.with(spec.listeners());
        predecessor = spec.predecessor() instanceof DurableHandle<?> other && other.schedule.replica.equals(replica)
                ? other.schedule
                : null;
        DurableCheck.refuseIf(
                predecessor == null && spec.predecessor() != null,
                spec,
                "after(...) needs a schedule of this same DurableScheduler. Start that one here.");
        // A rule that never matches is refused here, as it is in memory.
        NextRun.after(null, firstPlan, 0, replica.clock);
    }

    /** A new row starts from its predecessor's, so that must have been read first. */
    boolean awaitsPredecessorsRow() {
        return predecessor != null && predecessor.known.get() == null && !predecessor.isEnding();
    }

    /** The data of a new row. */
    Progress initialProgress() {
        Progress progress = new Progress(startTime);
        Progress other = predecessor == null ? null : predecessor.known.get();
        if (predecessor != null && other != null) {
            Progress atItsStart = requireNonNullElse(predecessor.firstKnown, other);
            boolean startedTogether =
                    predecessor.startTime.plus(Successors.START_UP).isAfter(startTime)
                            && atItsStart.since.equals(other.since);
            progress.followed = startedTogether ? atItsStart.finished : other.finished;
            progress.follows = other.identity(predecessor.spec.name());
        }
        progress.due = nextDue(progress);
        return progress;
    }

    /** Returns the newer of the given progress and what is known. */
    Progress learn(Progress seen) {
        if (firstKnown == null) {
            firstKnown = seen;
        }
        return requireNonNull(known.updateAndGet(own -> own == null || !own.isNewerThan(seen) ? seen : own));
    }

    private void refresh() {
        Store.Row row = replica.store.read(spec.name());
        if (row != null) {
            learn(Progress.parse(row.data()));
        }
    }

    @Nullable
    NextRun nextPlanned(Progress progress) {
        Plan plan = ResumedPlans.of(spec, progress);
        return plan == null ? null : NextRun.after(null, plan, 0, replica.clock);
    }

    /** When the run that would displace a retry is due, if there is one in sight. */
    @Nullable
    Instant nextDue(Progress progress) {
        try {
            NextRun next = nextPlanned(progress);
            return isRetryDisplaced(progress) ? Instant.EPOCH : next == null ? null : next.time();
        } catch (RuntimeException reportedByTheNextStep) {
            return null;
        }
    }

    /** When the row should next be picked. If nothing is left to do, or the plan fails, the schedule ends here. */
    Instant nextStepTime(Progress progress) {
        if (hasRequest() || (progress.retry == null ? hasRunToFollow(progress) : isRetryDisplaced(progress))) {
            return Instant.EPOCH;
        }
        NextRun next;
        try {
            next = nextPlanned(progress);
        } catch (RuntimeException failure) {
            ending.compareAndSet(null, new Ending(ScheduleEnd.Reason.FAILED, failure));
            return replica.clock.instant();
        }
        Instant time = next == null ? Store.NEVER : next.time();
        if (progress.retry != null) {
            return Times.earlier(time, progress.retryTime);
        } else if (next == null
                && (predecessor == null || (predecessor.completion.isDone() && !hasRunToFollow(progress)))) {
            ending.compareAndSet(null, new Ending(ScheduleEnd.Reason.COMPLETED, null));
        }
        return time;
    }

    boolean hasRequest() {
        return extraTime.get() != null || pause.get() != null;
    }

    /** Returns false, having done nothing, if the schedule is ending. */
    boolean takeStep(Store.Picked picked, Progress stored) {
        // After an outage the row may have been revived while this very replica still has its run.
        while (!stepping.tryAcquire()) {
            if (isEnding()) {
                return false;
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(1));
        }
        try {
            if (isEnding()) {
                return false;
            }
            Progress after = progressFrom(learn(stored));
            Instant time = nextStepTime(after);
            picked.save(time, after.toString());
            replica.wakeAt(time);
            durableSuccessors.forEach(DurableSchedule::requestSync);
        } finally {
            stepping.release();
            endIfAsked();
        }
        return true;
    }

    private Progress progressFrom(Progress before) {
        try {
            if (predecessor != null) {
                predecessor.refresh();
            }
        } catch (RuntimeException down) {
            replica.store.outages.failed(down);
            return before;
        }
        Progress progress = before.copy();
        applyPause(progress);
        try {
            if (!new ScheduleStep<>(this, progress).take()) {
                progress = before.copy();
                progress.begun = true;
            } else if (!Objects.equals(progress.last, before.last)) {
                progress.due = nextDue(progress);
            }
        } catch (RuntimeException failure) {
            ending.compareAndSet(null, new Ending(ScheduleEnd.Reason.FAILED, failure));
            return before;
        }
        // Again, for a request that came during the run.
        Pause asked = applyPause(progress);
        progress.revision++;
        learn(progress);
        pause.compareAndSet(asked, null);
        return progress;
    }

    private @Nullable Pause applyPause(Progress progress) {
        Pause asked = pause.get();
        if (asked != null && asked.paused != progress.isPaused()) {
            progress.paused = asked.paused ? asked.time : progress.paused;
            progress.resumed = asked.paused ? null : asked.time;
        }
        return asked;
    }

    boolean requestEnd(ScheduleEnd.Reason reason, @Nullable Throwable cause) {
        boolean first = ending.compareAndSet(null, new Ending(reason, cause));
        endIfAsked();
        return first;
    }

    /** Called after a request and after a step, each of which writes and then looks, so that one of them ends it. */
    void endIfAsked() {
        Ending how = ending.get();
        if (how != null && stepping.tryAcquire()) {
            ScheduleEnd end = replica.events.end(handle, how.reason, replica.clock.instant(), how.cause);
            replica.remove(this);
            listeners.ended(end);
            completion.complete(end);
            successors.ended(end);
            durableSuccessors.forEach(DurableSchedule::checkPredecessor);
        }
    }

    /** One that has completed may still have runs to be followed. */
    void checkPredecessor() {
        ScheduleEnd end = predecessor == null ? null : predecessor.completion.getNow(null);
        if (end != null && end.reason() != ScheduleEnd.Reason.COMPLETED) {
            requestEnd(end.reason(), end.cause().orElse(null));
        } else if (end != null) {
            requestSync();
        }
    }

    boolean isEnding() {
        return ending.get() != null;
    }

    void requestSync() {
        replica.reconciler.request(this);
    }

    private boolean hasRunToFollow(Progress progress) {
        Progress other = predecessor == null ? null : predecessor.known.get();
        return predecessor != null
                && other != null
                && (other.finished > progress.followed
                        || !other.identity(predecessor.spec.name()).equals(progress.follows));
    }

    private boolean isRetryDisplaced(Progress progress) {
        Progress other = predecessor == null ? null : predecessor.known.get();
        return other != null
                && other.recent.stream()
                        .skip(Math.max(0, other.recent.size() - (other.finished - progress.followed)))
                        .anyMatch(run -> UnplannedTimes.displacesRetry(spec, run.in(spec)));
    }

    Progress progress() {
        Progress progress = known.get();
        return progress != null ? progress : new Progress(startTime);
    }

    void requestPause(boolean paused) {
        pause.set(new Pause(paused, replica.clock.instant()));
        requestSync();
    }

    boolean isPaused() {
        Pause asked = pause.get();
        return asked != null ? asked.paused : progress().isPaused();
    }
}
