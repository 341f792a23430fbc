package dev.escapement.timer.thread;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.WaitStrategy;
import dev.escapement.timer.WaitStrategy.Waiter;
import dev.escapement.timer.engine.Driver;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.Nanos;
import dev.escapement.timer.engine.PaddedLong;
import dev.escapement.timer.engine.TimerLog;
import dev.escapement.timer.internal.Prewarmable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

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

    /** The end of a spin that the loop does itself, so that the way back from the waiter is not after the deadline. */
    private static final long FINAL_SPIN_NS = 2_000;

    public final Engine engine;
    public final long originNanoTime;

    private final PaddedLong wakeAtNs = PaddedLong.of(AWAKE);
    private final BooleanSupplier woken = () -> wakeAtNs.value == AWAKE;
    private final AtomicReference<WaitStrategy> strategy;
    private final SlowTaskReporter slowTasks;
    private final Prewarmer prewarmer;

    /** Set before the first wait, and so before any producer can need it. */
    private volatile @Nullable Waiter waiter;

    private @Nullable WaitStrategy adopted;
    private long finalSpinNs;

    /** When the thread last went into user code. */
    private long enteredNs;

    /** The clock must never read less than the origin. */
    public TimerLoop(TimerSettings settings, long originNanoTime) {
        this.originNanoTime = originNanoTime;
        engine = new Engine(this, settings.executor(), settings.errorHandler(), settings.maxPending());
        strategy = new AtomicReference<>(settings.waitStrategy());
        slowTasks = new SlowTaskReporter(settings.slowTaskThresholdNs());
        prewarmer = new Prewarmer(settings.executor() != null);
    }

    /** Makes the calling thread the timer's. What the wait strategy throws here is passed on. */
    void begin() {
        engine.driveFrom(Thread.currentThread());
        adopt(strategy());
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
        if ((untilNs - nowNs <= finalSpinNs || sleep(untilNs, nowNs, taskIsNext)) && taskIsNext) {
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
    @SuppressWarnings("ReferenceEquality")
    private boolean sleep(long untilNs, long nowNs, boolean taskIsNext) {
        if (strategy() != adopted) {
            changeWaiter();
            return false;
        }
        wakeAtNs.value = untilNs;
        try {
            // Pairs with the writes that come before wakeBy: the inbox's announcement, and changeStrategy.
            return !engine.needsAttentionBefore(untilNs)
                    && strategy() == adopted
                    && (!taskIsNext || untilNs - nowNs <= NEAR_NS || prewarm(untilNs, nowNs))
                    && await(Math.min(untilNs - finalSpinNs, nowNs + LONGEST_WAIT_NS));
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
        while (wakeAtNs.value != AWAKE) {
            if (nowNs() >= untilNs) {
                return true;
            }
            // An interrupt would turn every park into a spin.
            Thread.interrupted();
            try {
                requireNonNull(waiter).await(originNanoTime + untilNs, woken);
            } catch (OutOfMemoryError passing) {
                throw passing;
            } catch (Throwable failure) {
                abandonStrategy(requireNonNull(adopted), failure);
                return false;
            }
        }
        return false;
    }

    private void changeWaiter() {
        WaitStrategy wanted = strategy();
        try {
            adopt(wanted);
        } catch (OutOfMemoryError passing) {
            throw passing;
        } catch (Throwable failure) {
            abandonStrategy(wanted, failure);
        }
    }

    private void adopt(WaitStrategy wanted) {
        Waiter made = requireNonNull(wanted.newWaiter(), "newWaiter() returned null");
        waiter = made;
        adopted = wanted;
        finalSpinNs = made instanceof BuiltInWaiter builtIn && builtIn.endsInClockSpin() ? FINAL_SPIN_NS : 0;
        if (Threads.isVirtual(Thread.currentThread()) && !(made instanceof BuiltInWaiter builtIn && builtIn.parks())) {
            TimerLog.warn(
                    "The timer waits with {} on a virtual thread. A wait that spins never gives up its carrier, and"
                            + " starves other virtual threads: give the timer a platform thread, or a strategy that parks.",
                    wanted);
        }
    }

    private void abandonStrategy(WaitStrategy broken, Throwable failure) {
        strategy.compareAndSet(broken, WaitStrategy.parkThenSpin());
        engine.report(Thread.currentThread(), failure);
        TimerLog.warn("The wait strategy {} failed, so the timer now waits with {}", broken, strategy());
    }

    public WaitStrategy strategy() {
        return requireNonNull(strategy.get());
    }

    public void changeStrategy(WaitStrategy next) {
        strategy.set(next);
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
                wake();
            } catch (StackOverflowError overflow) {
                // The thread may still be asleep, so the next caller must wake it.
                wakeAtNs.value = Nanos.NEVER;
                throw overflow;
            }
        }
    }

    private void wake() {
        Thread thread = requireNonNull(engine.driverThread());
        LockSupport.unpark(thread);
        try {
            requireNonNull(waiter).wake();
        } catch (StackOverflowError overflow) {
            throw overflow;
        } catch (Throwable failure) {
            // The caller's task is already accepted, so this must not look like a rejection.
            engine.report(thread, failure);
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
    public void recorderReturned(Object recorder) {
        slowTasks.recorderRan(recorder, enteredNs, nowNs());
    }
}
