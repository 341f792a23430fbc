package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Preview;
import dev.escapement.schedule.text.ScheduleText;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The user's side of a {@link LiveSchedule}. */
public final class LiveHandle<T> implements ScheduleHandle<T> {
    private final LiveSchedule<T> schedule;

    LiveHandle(LiveSchedule<T> schedule) {
        this.schedule = schedule;
    }

    @Override
    public long getTaskId() {
        return schedule.spec.taskId();
    }

    @Override
    public String name() {
        return schedule.spec.name();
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
        int state = queued == null ? QueuedRun.CLAIMED : queued.state;
        if (queued == null
                || state == QueuedRun.CLAIMED
                || schedule.isEnding()
                || runCount() >= schedule.spec.maxRuns()) {
            return Optional.empty();
        }
        Instant now = schedule.clock.peek();
        long shiftNs = schedule.clock.peekShiftNs(now);
        try {
            boolean planned = state <= QueuedRun.HANDED_OFF && schedule.isCurrent(queued);
            Occurrence due = planned ? queued.next.due() : schedule.plan.next(schedule.runner.previous, shiftNs);
            return Preview.nextRun(schedule.plan, due, now, shiftNs);
        } catch (RuntimeException noRunInSight) {
            // If it matters, the schedule reports it when it gets there.
            return Optional.empty();
        }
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
