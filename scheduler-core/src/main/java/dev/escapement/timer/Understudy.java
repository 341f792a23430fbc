package dev.escapement.timer;

import java.util.List;

/**
 * Runs an empty task through an engine of its own, so that the cost of cold code is paid just ahead of a deadline and not
 * at it. For one thread, and it allocates nothing.
 */
final class Understudy implements Driver {
    /** Of several classes, so that the call site need not be patched for the user's. */
    static final List<Runnable> EMPTY_TASKS = List.of(() -> {}, () -> {}, () -> {});

    private final Engine engine = new Engine(this, null, TimerLog.LOGGING_HANDLER, 1);
    private final ScheduledTask<Void> entry = new ScheduledTask<>(engine, this, 0, 0);

    /** One method for both lengths, so that the full rehearsals link all that the brief one needs. */
    void rehearse(boolean inFull) {
        for (int i = inFull ? EMPTY_TASKS.size() - 1 : 0; i >= 0; i--) {
            run(EMPTY_TASKS.get(i));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void run(Runnable task) {
        entry.payload = task;
        entry.state = TaskState.WAITING | TaskState.QUEUED;
        engine.submit(entry);
        engine.prepare(0);
        engine.callUp(0);
        engine.startNextDue(0);
    }

    @Override
    public long nowNs() {
        return 0;
    }

    @Override
    public void wakeBy(long timeNs) {}
}
