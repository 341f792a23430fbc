package dev.escapement.schedule.runtime;

import dev.escapement.schedule.plan.Lines;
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

    HandOff(SchedulerRuntime runtime, QueuedRun run, boolean pausedWhenDue) {
        this.runtime = runtime;
        this.run = run;
        this.pausedWhenDue = pausedWhenDue;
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
