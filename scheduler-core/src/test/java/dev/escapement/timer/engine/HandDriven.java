package dev.escapement.timer.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/** An engine whose driver and executor are the test's own thread, so that every step is the test's to choose. */
final class HandDriven implements Driver {
    final Engine engine;
    final Deque<Runnable> handedOff = new ArrayDeque<>();

    /** The tasks that the error handler was told of. */
    final List<Object> reported = new ArrayList<>();

    long nowNs;
    boolean refusing;

    /** When a real driver would look again. */
    long wakeAtNs = Nanos.NEVER;

    /** Runs once, just after the next push: where another thread could step in. */
    Runnable afterPush;

    private Object lastTask;

    HandDriven(boolean withExecutor, long maxPending) {
        engine = new Engine(
                this, withExecutor ? this::execute : null, (task, failure) -> reported.add(task), maxPending);
        engine.driveFrom(Thread.currentThread());
    }

    HandDriven(boolean withExecutor) {
        this(withExecutor, Long.MAX_VALUE);
    }

    private void execute(Runnable task) {
        if (refusing) {
            throw new RejectedExecutionException("full");
        }
        handedOff.add(task);
    }

    ScheduledTask<Void> schedule(Runnable task, long dueNs) {
        return engine.submit(new ScheduledTask<Void>(engine, task, dueNs, 0));
    }

    /** Returns the task, or null if none is due. */
    Object startNextDue() {
        return engine.runNextDue(nowNs) ? lastTask : null;
    }

    /** How many places the wheel has, the stale ones included. */
    long wheelSize() {
        return engine.timers.placements.wheel.size();
    }

    boolean isInUserCode(Thread thread) {
        return engine.threadsInUserCode().contains(thread);
    }

    @Override
    public void taskReturned(Object task) {
        lastTask = task;
    }

    /** Does all that there is to do before a wait, and returns how many steps that took. */
    int goToSleep() {
        for (int steps = 1; ; steps++) {
            assertThat(steps).isLessThan(100_000);
            wakeAtNs = engine.prepare(nowNs);
            if (wakeAtNs > nowNs) {
                return steps;
            }
        }
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public void wakeBy(long timeNs) {
        wakeAtNs = Math.min(wakeAtNs, timeNs);
        Runnable intruder = afterPush;
        afterPush = null;
        if (intruder != null) {
            intruder.run();
        }
    }
}
