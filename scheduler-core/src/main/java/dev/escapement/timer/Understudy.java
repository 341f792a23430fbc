package dev.escapement.timer;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs an empty task through an engine of its own. After a wait, the code between a deadline and its task has left the
 * CPU's caches and branch predictors, and in a fresh JVM it has never been linked; a rehearsal just ahead of the
 * deadline pays for that instead. For one thread, and it allocates nothing.
 */
final class Understudy implements Driver, Runnable {
    /** Enough for the JIT's first compiler, and too few for the second to specialise the code on an empty task. */
    private static final int FIRST_REHEARSALS = 600;

    private static final AtomicInteger REHEARSALS_OWED = new AtomicInteger(FIRST_REHEARSALS);

    private final Engine engine = new Engine(this, null, TimerLog.LOGGING_HANDLER, 1);
    private final ScheduledTask<Void> task = new ScheduledTask<>(engine, this, 0, 0);

    /** Does one of the rehearsals that a JVM needs once, and returns false when there are no more. */
    boolean warmUpTheJvm() {
        if (REHEARSALS_OWED.get() <= 0) {
            return false;
        }
        REHEARSALS_OWED.decrementAndGet();
        rehearse();
        return true;
    }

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
