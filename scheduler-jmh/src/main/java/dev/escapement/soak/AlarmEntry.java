package dev.escapement.soak;

import dev.escapement.timer.Alarm;
import dev.escapement.timer.TimerService;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** An alarm that is set again and again. Each setting must end in one run, one true cancel or one reported refusal. */
final class AlarmEntry implements Entry, Runnable {
    private final Ledger ledger;
    private final Alarm alarm;
    private final AtomicLong runs = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();
    private volatile long dueNanoTime;
    private long settings;
    private long cancels;

    AlarmEntry(Ledger ledger, TimerService timer) {
        this.ledger = ledger;
        alarm = timer.newAlarm(this);
    }

    @Override
    public void run() {
        ledger.require(System.nanoTime() - dueNanoTime >= 0, "an alarm ran early");
        runs.incrementAndGet();
    }

    void refused() {
        refusals.incrementAndGet();
    }

    void reset(long delayNs) {
        cancels += alarm.cancel() ? 1 : 0;
        // Otherwise a run has begun, and has yet to check its own deadline.
        if (unaccounted() == 0) {
            settings++;
            long deadline = System.nanoTime() + delayNs;
            dueNanoTime = deadline;
            alarm.setAt(deadline);
        }
    }

    private long unaccounted() {
        return settings - cancels - runs.get() - refusals.get();
    }

    @Override
    public void settle(boolean leaveIfFar) {
        ledger.await(() -> unaccounted() <= 0, "an alarm was lost");
    }

    @Override
    public void audit(Set<Object> returned) {
        ledger.require(unaccounted() == 0, "an alarm ran twice, or after a true cancel");
        ledger.ran.add(runs.get());
        ledger.cancelled.add(cancels);
        ledger.refused.add(refusals.get());
    }
}
