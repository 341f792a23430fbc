package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Preview;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.text.ScheduleText;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The user's side of a {@link LiveSchedule}. */
final class LiveHandle<T> implements InternalHandle<T> {
    private final LiveSchedule<T> schedule;

    LiveHandle(LiveSchedule<T> schedule) {
        this.schedule = schedule;
    }

    @Override
    public ScheduleSpec spec() {
        return schedule.spec;
    }

    @Override
    public long startOrder() {
        return schedule.startOrder;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public synchronized Successors successors() {
        Successors successors = schedule.runner.successors;
        if (successors == null) {
            successors = new Successors();
            schedule.runner.successors = successors;
            schedule.completion.thenAccept(successors::ended);
        }
        return successors;
    }

    @Override
    public boolean runNow() {
        if (schedule.spec.onExit() != null) {
            throw new IllegalStateException(Lines.oneLine(name())
                    + " runs during a market's hours, and an extra entry would have no exit. Call its task yourself.");
        }
        return !schedule.isEnding() && schedule.runner.unplanned.requestExtra(schedule.clock.peek());
    }

    @Override
    public Optional<Instant> runningSince() {
        return schedule.runner.runningSince();
    }

    @Override
    public boolean cancel() {
        return schedule.requestEnd(ScheduleEnd.Reason.CANCELLED);
    }

    @Override
    public void pause() {
        schedule.runner.pauses.pause(schedule.clock.peek());
    }

    @Override
    public void resume() {
        QueuedRun queued = schedule.queued;
        schedule.runner.pauses.resume(schedule.clock.peek(), queued == null ? null : queued.next.time());
    }

    @Override
    public boolean isPaused() {
        return schedule.runner.pauses.isPaused();
    }

    @Override
    public Optional<Instant> nextRun() {
        QueuedRun queued = schedule.queued;
        return queued == null || queued.state == QueuedRun.CLAIMED
                ? Optional.empty()
                : comingRuns().findFirst().map(Occurrence::time);
    }

    @Override
    public Stream<Occurrence> comingRuns() {
        QueuedRun queued = schedule.queued;
        if (queued == null || schedule.isEnding()) {
            return Stream.empty();
        }
        if (schedule.spec.predecessor() != null) {
            return InternalHandle.runsAfterPredecessor(schedule.plan);
        }
        boolean planned = queued.state <= QueuedRun.HANDED_OFF
                && schedule.isCurrent(queued)
                && queued.next.kind() == NextRun.Kind.PLANNED;
        Instant now = schedule.clock.peek();
        long shiftNs = schedule.clock.peekShiftNs(now);
        long runsLeft = schedule.spec.maxRuns() - runCount();
        return runsLeft <= 0
                ? Stream.empty()
                : Preview.comingRuns(
                                schedule.plan,
                                () -> planned
                                        ? queued.next.due()
                                        : schedule.plan.next(schedule.runner.previous, shiftNs),
                                now,
                                shiftNs)
                        .limit(runsLeft);
    }

    @Override
    public Stream<Occurrence> unfinishedRuns() {
        return schedule.runner.unfinishedRuns();
    }

    @Override
    public long runCount() {
        return schedule.runner.runCount;
    }

    @Override
    public Optional<T> lastResult() {
        return Optional.ofNullable(schedule.runner.lastResult);
    }

    @Override
    public Optional<Throwable> lastFailure() {
        return Optional.ofNullable(schedule.runner.lastFailure);
    }

    @Override
    public boolean isDone() {
        schedule.endIfOver();
        return schedule.completion.isDone();
    }

    @Override
    public CompletableFuture<ScheduleEnd> completion() {
        schedule.endIsAwaited = true;
        schedule.endIfOver();
        return schedule.completion.copy();
    }

    @Override
    public String toString() {
        return ScheduleText.of(schedule.spec);
    }
}
