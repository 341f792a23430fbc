package dev.escapement.timer;

/**
 * Runs an empty task through an engine of its own. After a wait, the code between a deadline and its task has left the
 * CPU's caches and branch predictors; a rehearsal just ahead of the
 * deadline pays for that instead. For one thread, and it allocates nothing.
 */
final class Understudy implements Driver, Runnable {
    private final Engine engine = new Engine(this, null, TimerLog.LOGGING_HANDLER, 1);
    private final ScheduledTask<Void> task = new ScheduledTask<>(engine, this, 0, 0);

    @SuppressWarnings("FutureReturnValueIgnored")
    void rehearse() {
        task.payload = this;
        task.state = TaskState.WAITING | TaskState.QUEUED;
        engine.submit(task);
        engine.prepare(0);
        engine.startNextDue(0);
    }

    @Override
    public void run() {}

    @Override
    public long nowNs() {
        return 0;
    }

    @Override
    public void wakeBy(long timeNs) {}
}
