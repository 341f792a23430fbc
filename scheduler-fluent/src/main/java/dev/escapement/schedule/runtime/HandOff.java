package dev.escapement.schedule.runtime;

import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.Times;
import java.time.Instant;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A run on its way to the schedule's own executor. It can be withdrawn there, so no queue holds up a cancellation. */
final class HandOff implements Runnable {
    private static final String REPLAY_WARNING =
            "{} runs on another thread, and virtual time does not wait for it, so runs"
                    + " may be missed. In a replay, pass Runnable::run to withExecutor.";

    private final SchedulerRuntime runtime;
    private final QueuedRun run;
    private final boolean pausedWhenDue;
    private final Thread dispatching = Thread.currentThread();

    /** On the queue's clock; null unless the timer reports late firings. */
    private final @Nullable Instant handedOff;

    HandOff(SchedulerRuntime runtime, QueuedRun run, boolean pausedWhenDue) {
        this.runtime = runtime;
        this.run = run;
        this.pausedWhenDue = pausedWhenDue;
        handedOff = runtime.timer != null && runtime.timer.reportsLateFirings() ? run.queue.clock.now() : null;
    }

    void to(Executor executor) {
        if (run.move(QueuedRun.WAITING, QueuedRun.HANDED_OFF)) {
            try {
                executor.execute(this);
            } catch (Throwable refusal) {
                arrive(refusal);
            }
        }
    }

    @Override
    public void run() {
        if (handedOff != null && runtime.timer != null && run.state == QueuedRun.HANDED_OFF) {
            try {
                Instant now = run.queue.clock.now();
                runtime.timer.reportQueued(
                        run.schedule, Times.nanosBetween(run.time, now), Times.nanosBetween(handedOff, now));
            } catch (RuntimeException | OutOfMemoryError metAgainBelow) {
                // The run matters more than the report.
            }
        }
        arrive(null);
    }

    private void arrive(@Nullable Throwable refusal) {
        if (run.move(QueuedRun.HANDED_OFF, QueuedRun.CLAIMED)) {
            if (runtime.isReplay()
                    && !Thread.currentThread().equals(dispatching)
                    && runtime.loggedWarnings.add(REPLAY_WARNING)) {
                RuntimeLog.warn(REPLAY_WARNING, this, null);
            }
            run.schedule.dealWith(run, refusal, pausedWhenDue);
            run.schedule.proceed();
        }
    }

    @Override
    public String toString() {
        return Lines.oneLine(run.schedule.spec.name());
    }
}
