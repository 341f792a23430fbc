package dev.escapement.timer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An alarm is one word, its due time; whoever swaps that for {@link #UNSET} owns the run or has prevented it.
 *
 * <p>The wheel need only hold the alarm at or before that time. So moving it later touches nothing else, and when the
 * old place comes up the alarm is put where it now belongs. A setter writes the due time and then reads
 * {@link #placedNs}; the wheel's side writes that and then reads the due time again. One of them sees the other.
 */
final class AlarmEntry extends TimerEntry implements Alarm, Runnable {
    private static final long UNSET = -1;

    /** Values of {@link #runner} besides a thread. */
    private enum Marker {
        HANDED_OFF,
        INTERRUPTING,
        INTERRUPTED
    }

    private static final VarHandle DUE_NS = Handles.find(MethodHandles.lookup(), "dueNs", long.class);
    private static final VarHandle QUEUED = Handles.find(MethodHandles.lookup(), "queued", boolean.class);
    private static final VarHandle RUNNER = Handles.find(MethodHandles.lookup(), "runner", Object.class);

    /** What the timer's clock read at the engine's time zero. */
    private final long originNanoTime;

    private final Runnable task;

    private volatile long dueNs = UNSET;

    /** The wheel will look at the alarm by this time. */
    private volatile long placedNs = Nanos.NEVER;

    /** In the inbox, or about to be. Whoever sets this pushes the alarm. */
    private volatile boolean queued;

    private volatile @Nullable Object runner;

    /** The thread that is in the task, which a marker may hide in {@link #runner}. That thread alone writes it. */
    private @Nullable Thread inTask;

    AlarmEntry(Engine engine, long originNanoTime, Runnable task) {
        super(engine);
        this.originNanoTime = originNanoTime;
        this.task = task;
    }

    @Override
    public void setAt(long deadlineNanoTime) {
        long timeNs = deadlineNanoTime - originNanoTime;
        if (timeNs < 0) {
            // Either before the timer began, or so far ahead that it wrapped. Only the clock can say which.
            long nowNs = engine.nowNs();
            timeNs = Nanos.after(nowNs, timeNs - nowNs);
        }
        set(timeNs);
    }

    @Override
    public void setAfter(long delay, TimeUnit unit) {
        set(Nanos.after(engine.nowNs(), unit.toNanos(delay)));
    }

    private void set(long timeNs) {
        if (engine.isShutDown()) {
            throw Admission.shutDownRejection();
        }
        dueNs = timeNs;
        if (timeNs < placedNs) {
            enqueue(timeNs);
        }
    }

    @Override
    public boolean cancel() {
        return unset() && !engine.isShutDown();
    }

    @Override
    public boolean isSet() {
        return dueNs != UNSET && !engine.isShutDown();
    }

    private boolean unset() {
        boolean wasSet = dueNs != UNSET && (long) DUE_NS.getAndSet(this, UNSET) != UNSET;
        if (wasSet) {
            // Or an alarm that the user has dropped would stay in the wheel until its time.
            enqueue(Nanos.NEVER);
        }
        return wasSet;
    }

    private void enqueue(long byNs) {
        if (queued || !QUEUED.compareAndSet(this, false, true)) {
            engine.expedite(byNs);
            return;
        }
        engine.push(this, byNs);
        // Another setter may have found the flag and expedited before this push, when there was nothing to find.
        long latestNs = dueNs;
        if (latestNs != UNSET && latestNs < byNs) {
            engine.expedite(latestNs);
        }
        engine.changed(true, false);
    }

    @Override
    Place leaveInbox() {
        queued = false;
        // Pairs with finish, which clears the runner before it looks at the flag.
        return engine.hasExecutor() && runner != null ? Place.IN_FLIGHT : settle();
    }

    private Place settle() {
        long timeNs;
        do {
            timeNs = dueNs;
            placedNs = timeNs == UNSET ? Nanos.NEVER : timeNs;
        } while (dueNs != timeNs);
        deadline = timeNs;
        return timeNs == UNSET || engine.isShutDown() ? Place.NOWHERE : Place.WHEEL;
    }

    @Override
    Place replace() {
        return settle();
    }

    @Override
    boolean isOutOfPlace() {
        return dueNs != deadline;
    }

    @Override
    Place claim(boolean forExecutor) {
        placedNs = Nanos.NEVER;
        long timeNs = dueNs;
        if (timeNs == UNSET || timeNs > deadline || engine.isShutDown()) {
            return settle();
        }
        if (forExecutor) {
            // The worker takes the due time, so the alarm can still be moved or cancelled in the executor's queue.
            runner = Marker.HANDED_OFF;
            return Place.IN_FLIGHT;
        }
        return DUE_NS.compareAndSet(this, timeNs, UNSET) ? Place.IN_FLIGHT : settle();
    }

    @Override
    Object runClaimed() {
        runner = Thread.currentThread();
        execute();
        leave();
        return task;
    }

    @Override
    Object handTo(Executor executor) {
        try {
            executor.execute(this);
        } catch (Throwable refusal) {
            if (RUNNER.compareAndSet(this, Marker.HANDED_OFF, Thread.currentThread())) {
                boolean lost = takeIfDue();
                finish();
                if (lost) {
                    engine.tally.failed.increment();
                    engine.report(task, refusal);
                }
            }
        }
        return task;
    }

    /** How an executor runs it. */
    @Override
    public void run() {
        if (RUNNER.compareAndSet(this, Marker.HANDED_OFF, Thread.currentThread())) {
            try {
                if (takeIfDue()) {
                    execute();
                }
            } finally {
                finish();
            }
        }
    }

    private boolean takeIfDue() {
        for (long timeNs = dueNs; timeNs != UNSET && timeNs <= engine.nowNs() && !engine.isShutDown(); timeNs = dueNs) {
            if (DUE_NS.compareAndSet(this, timeNs, UNSET)) {
                return true;
            }
        }
        return false;
    }

    private void execute() {
        inTask = Thread.currentThread();
        // Pairs with Engine.stop's write of the flag before it looks for running tasks.
        if (engine.isStopped()) {
            interruptIfRunning();
        }
        try {
            task.run();
        } catch (Throwable failure) {
            engine.tally.failed.increment();
            engine.report(task, failure);
        }
    }

    /** Stops being the runner, taking along any interrupt that was meant for this run. */
    private void leave() {
        inTask = null;
        if (!RUNNER.compareAndSet(this, Thread.currentThread(), (Object) null)) {
            // Ended by interruptIfRunning. A park, since a real-time thread would not yield to the interrupter.
            while (Marker.INTERRUPTING.equals(runner)) {
                Thread.interrupted();
                LockSupport.parkNanos(10_000);
            }
            Thread.interrupted();
            runner = null;
        }
    }

    private void finish() {
        leave();
        leaveInFlightList();
    }

    private void leaveInFlightList() {
        long timeNs = dueNs;
        enqueue(timeNs == UNSET ? Nanos.NEVER : timeNs);
        engine.changed(false, false);
    }

    @Override
    void interruptIfRunning() {
        if (runner instanceof Thread thread && RUNNER.compareAndSet(this, thread, Marker.INTERRUPTING)) {
            try {
                thread.interrupt();
            } finally {
                runner = Marker.INTERRUPTED;
            }
        }
    }

    @Override
    boolean isRunningOn(Thread thread) {
        return thread.equals(inTask);
    }

    @Override
    boolean drop() {
        if (RUNNER.compareAndSet(this, Marker.HANDED_OFF, (Object) null)) {
            leaveInFlightList();
        }
        return unset();
    }

    @Override
    @Nullable
    Runnable surrender() {
        drop();
        return null;
    }

    @Override
    void abandon(Throwable cause) {
        drop();
    }

    @Override
    boolean isPeriodic() {
        return true;
    }

    @Override
    boolean isRetired() {
        return false;
    }

    @Override
    boolean waitsBeyond(long timeNs) {
        return false;
    }

    @Override
    Object peekTask() {
        return task;
    }

    @Override
    public String toString() {
        return "Alarm[" + (isSet() ? "set: " : "not set: ") + TimerLog.nameOf(task) + "]";
    }
}
