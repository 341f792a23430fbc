package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Times;
import dev.escapement.schedule.plan.UnplannedTimes;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a schedule owes beside its plan: a retry, an extra run, and the runs that its predecessor has earned it. Any thread
 * may make a request; the rest is for the thread that holds the schedule.
 */
final class UnplannedRuns implements Successors.Successor {
    /** {@code attempt} is the one that is to come. */
    record Retry(Occurrence run, int attempt, Instant time, Throwable lastFailure) {}

    /** A run of the predecessor, with null for a success. */
    record Outcome(Occurrence run, @Nullable Throwable failure) {}

    /** In place of a request, once the schedule has found that it has nothing left to do. */
    private static final Instant CLOSED = Instant.MIN;

    private static final AtomicReferenceFieldUpdater<UnplannedRuns, @Nullable Instant> EXTRA_TIME =
            AtomicReferenceFieldUpdater.newUpdater(UnplannedRuns.class, Instant.class, "extraTime");

    @Nullable
    Retry retry;

    volatile @Nullable ScheduleEnd predecessorEnd;

    private final LiveSchedule<?> schedule;
    private final @Nullable Queue<Outcome> outcomes;

    /** When an extra run was asked for, on the plan's axis. */
    private volatile @Nullable Instant extraTime;

    UnplannedRuns(LiveSchedule<?> schedule) {
        this.schedule = schedule;
        outcomes = schedule.spec.predecessor() == null ? null : new ConcurrentLinkedQueue<>();
    }

    boolean requestExtra(Instant now) {
        if (!EXTRA_TIME.compareAndSet(this, null, now)) {
            return false;
        }
        schedule.onChange();
        return true;
    }

    @Override
    public int priority() {
        return schedule.spec.priority();
    }

    @Override
    public void predecessorFinished(Occurrence run, @Nullable Throwable failure) {
        requireNonNull(outcomes).add(new Outcome(run, failure));
        schedule.onChange();
    }

    @Override
    public void predecessorEnded(ScheduleEnd end) {
        predecessorEnd = end;
        schedule.onChange();
    }

    boolean hasRequest() {
        return extraTime != null || predecessorEnd != null || firstOutcome() != null;
    }

    /** What comes first, given what the plan has next. Null if the schedule is over. */
    @Nullable
    NextRun choose(@Nullable NextRun planned, ScheduleClock clock) {
        // Before the queue, pairing with the predecessor, which adds its last run and then ends.
        boolean awaitsPredecessor = outcomes != null && predecessorEnd == null;
        Outcome outcome = firstOutcome();
        NextRun next = outcome != null
                ? new NextRun(NextRun.Kind.AFTER_PREDECESSOR, outcome.run, outcome.run.time(), 0)
                : awaitsPredecessor ? NextRun.IDLE : planned;
        if (retry != null) {
            // It comes up no later than the run that would displace it, to be reported as dropped.
            Instant displaced = displacesRetry() ? clock.now : planned == null ? retry.time : planned.time();
            next = new NextRun(NextRun.Kind.RETRY, retry.run, Times.earlier(retry.time, displaced), 0);
        }
        if (next == null && EXTRA_TIME.compareAndSet(this, null, CLOSED)) {
            return null;
        }
        Instant asked = extraTime;
        if (asked == null
                || asked.equals(CLOSED)
                || (next != null && !next.time().isAfter(asked) && clock.delayLeftNs <= 0)) {
            return next;
        }
        return new NextRun(NextRun.Kind.EXTRA, UnplannedTimes.extra(schedule.spec, asked), asked, 0);
    }

    @Nullable
    Outcome firstOutcome() {
        return outcomes == null ? null : outcomes.peek();
    }

    /** Whether the predecessor has finished its next planned run, on a day that this schedule follows. */
    boolean displacesRetry() {
        return outcomes != null
                && outcomes.stream().anyMatch(outcome -> UnplannedTimes.displacesRetry(schedule.spec, outcome.run));
    }

    Stream<Occurrence> waitingRuns() {
        return outcomes == null
                ? Stream.empty()
                : outcomes.stream().filter(outcome -> outcome.failure == null).map(Outcome::run);
    }

    void removeFirstOutcome() {
        requireNonNull(outcomes).remove();
    }

    void extraStarts() {
        extraTime = null;
    }
}
