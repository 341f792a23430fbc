package dev.escapement.schedule.durable;

import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.Preview;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.runtime.InternalHandle;
import dev.escapement.schedule.runtime.Successors;
import dev.escapement.schedule.text.ScheduleText;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The user's side of a {@link DurableSchedule}. Thread-safe, and it never waits for the database. */
final class DurableHandle<T> implements InternalHandle<T> {
    final DurableSchedule<T> schedule;

    private final ScheduleSpec spec;

    DurableHandle(DurableSchedule<T> schedule) {
        this.schedule = schedule;
        spec = schedule.spec;
    }

    @Override
    public ScheduleSpec spec() {
        return spec;
    }

    @Override
    public long startOrder() {
        return schedule.startOrder;
    }

    @Override
    public Successors successors() {
        return schedule.successors;
    }

    @Override
    public Stream<Occurrence> comingRuns() {
        Progress progress = schedule.progress();
        Run current = schedule.running;
        if (schedule.isEnding()) {
            return Stream.empty();
        } else if (schedule.predecessor != null) {
            return InternalHandle.runsAfterPredecessor(schedule.firstPlan);
        }
        Plan plan = ResumedPlans.of(spec, progress);
        return plan == null
                ? Stream.empty()
                : Preview.comingRuns(plan, () -> plan.next(null, 0), schedule.replica.clock.instant(), 0)
                        .limit(spec.maxRuns() - progress.runs)
                        .filter(run -> current == null || !run.time().equals(current.scheduledTime()));
    }

    @Override
    public Stream<Occurrence> unfinishedRuns() {
        Run current = schedule.running;
        StoredRun retry = schedule.progress().retry;
        return current != null && !current.isExtra()
                ? Stream.of(new Occurrence(
                        current.scheduledTime(), current.session().orElse(null), null, Occurrence.Role.RUN))
                : Stream.ofNullable(retry).map(run -> run.in(spec));
    }

    @Override
    public boolean cancel() {
        return schedule.requestEnd(ScheduleEnd.Reason.CANCELLED, null);
    }

    @Override
    public void pause() {
        schedule.requestPause(true);
    }

    @Override
    public void resume() {
        schedule.requestPause(false);
    }

    @Override
    public boolean isPaused() {
        return schedule.isPaused();
    }

    @Override
    public boolean runNow() {
        boolean accepted =
                !schedule.isEnding() && schedule.extraTime.compareAndSet(null, schedule.replica.clock.instant());
        schedule.requestSync();
        return accepted;
    }

    @Override
    public Optional<Instant> nextRun() {
        return schedule.running != null
                ? Optional.empty()
                : comingRuns().findFirst().map(Occurrence::time);
    }

    @Override
    public Optional<Instant> runningSince() {
        return Optional.ofNullable(schedule.running).map(Run::startTime);
    }

    @Override
    public long runCount() {
        Run current = schedule.running;
        return current != null ? current.number() : schedule.progress().runs;
    }

    @Override
    public Optional<T> lastResult() {
        return Optional.ofNullable(schedule.lastResult);
    }

    @Override
    public Optional<Throwable> lastFailure() {
        return Optional.ofNullable(schedule.lastFailure);
    }

    @Override
    public boolean isDone() {
        return schedule.completion.isDone();
    }

    @Override
    public CompletableFuture<ScheduleEnd> completion() {
        return schedule.completion.copy();
    }

    @Override
    public String toString() {
        return ScheduleText.of(spec);
    }
}
