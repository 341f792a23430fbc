package dev.escapement.timer;

/** A task that runs at a fixed rate or with a fixed delay. It is armed again only after a run, so runs never overlap. */
final class PeriodicTask extends ScheduledTask<Void> {
    private final long periodNs;
    private final boolean fixedRate;

    /** Apart from the wheel's key, which only the lock's holder may change. */
    private volatile long dueNs;

    PeriodicTask(Engine engine, Runnable task, long firstNs, long periodNs, boolean fixedRate) {
        super(engine, task, firstNs, TaskState.PERIODIC);
        this.periodNs = periodNs;
        this.fixedRate = fixedRate;
        this.dueNs = firstNs;
    }

    @Override
    long dueNs() {
        return dueNs;
    }

    @Override
    void advance() {
        dueNs = Nanos.after(fixedRate ? dueNs : engine.nowNs(), periodNs);
    }
}
