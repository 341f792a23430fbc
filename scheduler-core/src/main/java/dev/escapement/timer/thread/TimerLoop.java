package dev.escapement.timer.thread;

import dev.escapement.timer.WaitStrategy;
import dev.escapement.timer.engine.Driver;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.Nanos;
import dev.escapement.timer.engine.PaddedLong;
import dev.escapement.timer.internal.Prewarmable;
import java.util.function.BooleanSupplier;

/**
 * What the timer's thread does, one {@link #turn} at a time: bookkeeping, a wait, a dry run, and the task.
 *
 * <p>The thread publishes when it means to wake, looks at the inbox once more, and waits. A producer pushes, then reads
 * that time and wakes the thread if it is too late. Both sides write before they read, so one of them sees the other.
 */
public final class TimerLoop implements Driver {
    private static final long AWAKE = Long.MIN_VALUE;

    /** Leaves a strategy room to add to a deadline, or subtract two, without overflow. */
    private static final long LONGEST_WAIT_NS = 1L << 61;

    /** With a timer ready and this near, bookkeeping waits until after it. */
    private static final long NEAR_NS = 20_000;

    public final Engine engine;
    public final long originNanoTime;

    private final PaddedLong wakeAtNs = PaddedLong.of(AWAKE);
    private final BooleanSupplier woken = this::isWoken;
    private final WaiterSelector waiters;
    private final SlowTaskReporter slowTasks;
    private final Prewarmer prewarmer;

    /** When the thread last went into user code. */
    private long enteredNs;

    /** The clock must never read less than the origin. */
    public TimerLoop(TimerSettings settings, long originNanoTime) {
        this.originNanoTime = originNanoTime;
        engine = new Engine(this, settings.executor(), settings.errorHandler(), settings.maxPending());
        waiters = new WaiterSelector(engine, settings.waitStrategy());
        slowTasks = new SlowTaskReporter(settings.slowTaskThresholdNs());
        prewarmer = new Prewarmer(settings.executor() != null);
    }

    /** Makes the calling thread the timer's. What the wait strategy throws here is passed on. */
    void begin() {
        engine.driveFrom(Thread.currentThread());
        waiters.adopt(strategy());
    }

    void loadClasses() {
        prewarmer.loadClasses();
        for (int i = 0; i < Prewarmer.TASK_CLASSES; i++) {
            prewarmer.arm();
            startAt(prewarmer.engine, 0);
        }
    }

    /** A method of its own, so that the JIT compiles it whole and not as part of an endless loop. */
    void turn() {
        long nowNs = nowNs();
        long untilNs = engine.nextDueNs();
        if (untilNs - nowNs > NEAR_NS || engine.needsAttentionBefore(untilNs)) {
            if (engine.findDue(nowNs)) {
                // No second look at the inbox, or a stream of overdue timers could keep any from starting.
                Thread.interrupted();
                startFrom(engine, nowNs());
                return;
            }
            untilNs = engine.prepare(nowNs);
        }
        boolean taskIsNext = untilNs == engine.nextDueNs() && untilNs != Nanos.NEVER;
        if ((untilNs - nowNs <= waiters.finalSpinNs || sleep(untilNs, nowNs, taskIsNext)) && taskIsNext) {
            startAt(engine, untilNs);
        }
    }

    /** All that follows a deadline begins here. A dry run takes the same way, with the prewarmer's engine. */
    private void startAt(Engine target, long dueNs) {
        // A leftover interrupt must not reach the task.
        Thread.interrupted();
        long nowNs;
        do {
            nowNs = System.nanoTime() - originNanoTime;
        } while (nowNs < dueNs);
        if (!target.needsAttentionBefore(dueNs)) {
            startFrom(target, nowNs);
        }
    }

    /** Starts the timer that is ready, and those behind it that are due by the reading taken as each task returns. */
    private void startFrom(Engine target, long nowNs) {
        enteredNs = nowNs;
        while (target.startNextDue(enteredNs) && target.isReady(enteredNs)) {
            Thread.interrupted();
        }
    }

    /** Waits out all but the final spin. Returns false if something has happened that needs a new turn. */
    private boolean sleep(long untilNs, long nowNs, boolean taskIsNext) {
        if (!waiters.isCurrent()) {
            waiters.update();
            return false;
        }
        wakeAtNs.value = untilNs;
        try {
            // Pairs with the writes that come before wakeBy: the inbox's announcement, and changeStrategy.
            return !engine.needsAttentionBefore(untilNs)
                    && waiters.isCurrent()
                    && (!taskIsNext || untilNs - nowNs <= NEAR_NS || prewarm(untilNs, nowNs))
                    && await(Math.min(untilNs - waiters.finalSpinNs, nowNs + LONGEST_WAIT_NS));
        } finally {
            wakeAtNs.value = AWAKE;
        }
    }

    /** Waits for each dry run before a deadline, and holds it. Returns false if woken. */
    private boolean prewarm(long dueNs, long nowNs) {
        // The task is not kept in a variable: that would keep it alive if it were cancelled during the wait.
        boolean prewarmable = engine.fetchNextDue() instanceof Prewarmable;
        long leadNs = prewarmer.leadNs(dueNs, dueNs - nowNs, prewarmable);
        while (leadNs > 0) {
            prewarmer.arm();
            if (!await(Math.min(dueNs - leadNs, nowNs + LONGEST_WAIT_NS))) {
                return false;
            }
            // A later timer does not wake this thread, but takes the inbox's cache line, which the start must read.
            if (engine.needsAttentionBefore(dueNs)) {
                return false;
            }
            long remainingNs = dueNs - nowNs();
            if (remainingNs > Prewarmer.LAST_LEAD_NS / 2) {
                prewarmer.prewarmTask(engine, leadNs, remainingNs);
                startAt(prewarmer.engine, 0);
            }
            leadNs = prewarmer.leadNs(dueNs, Math.min(leadNs, dueNs - nowNs()), prewarmable);
        }
        return true;
    }

    /** Returns false if woken first. */
    private boolean await(long untilNs) {
        while (!isWoken()) {
            if (nowNs() >= untilNs) {
                return true;
            }
            // An interrupt would turn every park into a spin.
            Thread.interrupted();
            if (!waiters.await(originNanoTime + untilNs, woken)) {
                break;
            }
        }
        return false;
    }

    private boolean isWoken() {
        return wakeAtNs.value == AWAKE;
    }

    public WaitStrategy strategy() {
        return waiters.strategy();
    }

    public void changeStrategy(WaitStrategy next) {
        waiters.request(next);
        wakeBy(AWAKE);
    }

    @Override
    public long nowNs() {
        return System.nanoTime() - originNanoTime;
    }

    @Override
    public long refreshedNs(long polledNs) {
        // This driver reads the clock before each task.
        return polledNs;
    }

    @Override
    public void wakeBy(long timeNs) {
        // Pairs with the write in sleep. A failed swap means that the thread has moved on, and will see the inbox.
        long plannedNs = wakeAtNs.value;
        if (timeNs < plannedNs && wakeAtNs.compareAndSet(plannedNs, AWAKE)) {
            try {
                waiters.wake();
            } catch (StackOverflowError overflow) {
                // The thread may still be asleep, so the next caller must wake it.
                wakeAtNs.value = Nanos.NEVER;
                throw overflow;
            }
        }
    }

    @Override
    public void taskReturned(Object task) {
        long nowNs = nowNs();
        prewarmer.taskStarted(task, enteredNs);
        slowTasks.taskRan(task, enteredNs, nowNs);
        enteredNs = nowNs;
    }

    @Override
    public long returnedNs() {
        return enteredNs;
    }

    @Override
    public void recorderReturned(Object recorder) {
        slowTasks.recorderRan(recorder, enteredNs, nowNs());
    }
}
