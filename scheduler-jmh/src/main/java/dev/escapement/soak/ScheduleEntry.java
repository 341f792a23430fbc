package dev.escapement.soak;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A short fluent schedule on the wall clock, with a listener that throws. */
final class ScheduleEntry implements Entry, ExecutionListener {
    private static final int RUNS = 3;

    private final Ledger ledger;
    private final AtomicInteger ends = new AtomicInteger();
    private final ScheduleHandle<Void> handle;
    private volatile Instant lastRun = Instant.MIN;
    private boolean cancelled;

    ScheduleEntry(Ledger ledger, Scheduler scheduler, boolean cancel) {
        this.ledger = ledger;
        handle = scheduler
                .scheduleWithRun(this::run)
                .repeat(Duration.ofMillis(2), RUNS)
                .aligned()
                .withExecutionListener(this)
                .start();
        cancelled = cancel && handle.cancel();
    }

    private void run(Run run) {
        ledger.require(!run.startTime().isBefore(run.scheduledTime()), "a schedule ran early by its clock");
        ledger.require(
                run.scheduledTime().isAfter(lastRun) && ends.get() == 0,
                "a schedule repeated a run, or ran after its end");
        lastRun = run.scheduledTime();
    }

    @Override
    public void onEnd(ScheduleEnd end) {
        ends.incrementAndGet();
        throw new IllegalStateException("on purpose");
    }

    @Override
    public void settle(boolean leaveIfFar) {
        ledger.await(() -> ends.get() > 0, "a schedule never ended");
    }

    @Override
    public void audit(Set<Object> returned) {
        ledger.require(
                ends.get() == 1 && (cancelled ? handle.runCount() <= RUNS : handle.runCount() == RUNS),
                "a schedule had the wrong number of runs or ends");
        (cancelled ? ledger.cancelled : ledger.ran).increment();
    }
}
