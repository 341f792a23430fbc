package dev.escapement.timer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.timer.internal.Rehearsable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine from a thread of its own.
 *
 * <p>The thread publishes when it means to wake, looks at the inbox once more, and waits. A producer pushes, then reads
 * that time and wakes the thread if it is too late. Both sides write before they read, so one of them sees the other.
 */
final class TimerThread implements Driver {
    private static final long AWAKE = Long.MIN_VALUE;

    /** Leaves a strategy room to add to a deadline, or subtract two, without overflow. */
    private static final long LONGEST_WAIT_NS = 1L << 61;

    /** Warming the JVM up keeps well clear of any deadline. */
    private static final long WARM_UP_CLEARANCE_NS = 5_000_000;

    private static final long WARM_UP_SPIN_NS = 6_000;
    private static final long START_POLL_MS = 20;

    /** The thread may be waiting for the caller, to finish initialising a class whose lambda it has been given. */
    private static final int MOST_START_POLLS = 150;

    private static final long OUT_OF_MEMORY_PAUSE_NS = 100_000_000;

    private static final long CLOSE_WARNING_PERIOD_SECONDS = 10;

    final Engine engine;

    final long originNanoTime;
    private final PaddedLong wakeAtNs = PaddedLong.of(AWAKE);
    private final BooleanSupplier woken = this::isWoken;
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final SlowTaskReporter slowTasks;
    private final Thread thread;

    private final Understudy understudy = new Understudy();

    private final Approach approach = new Approach();

    /** For the timer's thread alone. */
    private @Nullable JvmWarmUp jvmWarmUp;

    private volatile WaitStrategy strategy;
    private volatile @Nullable InUse inUse;

    private record InUse(WaitStrategy strategy, WaitStrategy.Waiter waiter) {}

    TimerThread(HashedWheelTimer.Builder settings) {
        this(settings, System.nanoTime());
    }

    /** The clock must never read less than the origin. */
    TimerThread(HashedWheelTimer.Builder settings, long originNanoTime) {
        this.originNanoTime = originNanoTime;
        engine = new Engine(this, settings.executor, settings.errorHandler, settings.maxPending);
        slowTasks = new SlowTaskReporter(settings.slowTaskThresholdNs, TimerLog.LOG::warn);
        strategy = settings.waitStrategy;
        thread = settings.threadFactory.newThread(this::run);
        if (thread == null) {
            throw new IllegalStateException("The thread factory " + settings.threadFactory + " returned no thread");
        }
    }

    /** Starts the thread and waits until it can run tasks, so that a failure to start reaches the caller. */
    void start() {
        thread.start();
        boolean interrupted = false;
        try {
            for (int polls = 1; ; polls++) {
                boolean alive = thread.isAlive();
                try {
                    ready.get(START_POLL_MS, MILLISECONDS);
                    return;
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw new IllegalStateException("The timer thread failed to start: " + e.getCause(), e.getCause());
                } catch (TimeoutException e) {
                    if (!alive) {
                        throw new IllegalStateException(
                                thread + " ended without running the timer; check its factory", e);
                    }
                    // If this wins, a failure to start goes to the error handler instead.
                    if (polls >= MOST_START_POLLS && ready.complete(false)) {
                        TimerLog.LOG.warn(
                                "{} is not ready yet, and its timers will wait for it. If a static initialiser builds the timer, take the thread factory and the wait strategy from another class.",
                                TimerLog.nameOf(thread));
                        return;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public long nowNs() {
        return System.nanoTime() - originNanoTime;
    }

    @Override
    public void wakeBy(long timeNs) {
        // Pairs with the write in await. A failed swap means that the thread has moved on, and will see the inbox.
        long plannedNs = wakeAtNs.get();
        if (timeNs < plannedNs && wakeAtNs.compareAndSet(plannedNs, AWAKE)) {
            LockSupport.unpark(thread);
            try {
                requireNonNull(inUse).waiter.wake();
            } catch (RuntimeException e) {
                // The caller's task is already accepted, so this must not look like a rejection.
                engine.report(thread, e);
            }
        }
    }

    private boolean isWoken() {
        return wakeAtNs.get() == AWAKE;
    }

    WaitStrategy strategy() {
        return strategy;
    }

    void changeStrategy(WaitStrategy next) {
        strategy = next;
        wakeBy(AWAKE);
    }

    /** Waits for the running tasks and the thread to end. See {@link TimerService#close}. */
    void join() {
        if (Thread.currentThread().equals(thread)) {
            return;
        }
        boolean interrupted = false;
        while (true) {
            try {
                if (engine.awaitTermination(CLOSE_WARNING_PERIOD_SECONDS, SECONDS)) {
                    thread.join(SECONDS.toMillis(CLOSE_WARNING_PERIOD_SECONDS));
                    break;
                }
                TimerLog.LOG.warn("close() is still waiting for a task of {} to finish", TimerLog.nameOf(thread));
            } catch (InterruptedException e) {
                interrupted = true;
                engine.stop().forEach(unstarted -> ((Future<?>) unstarted).cancel(false));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            TimerSlack.lowerForThisThread();
            adoptStrategy();
            if (JvmWarmUp.isOwed()) {
                // The first round loads classes, which takes too long to do once timers may be due.
                jvmWarmUp = new JvmWarmUp();
                jvmWarmUp.runOneRound(0);
            }
            ready.complete(true);
            while (!engine.isTerminated()) {
                try {
                    turn();
                } catch (OutOfMemoryError e) {
                    outOfMemory(e);
                }
            }
        } catch (Throwable failure) {
            wakeAtNs.set(AWAKE);
            if (!ready.completeExceptionally(failure)) {
                try {
                    engine.abort(failure);
                } finally {
                    engine.report(thread, failure);
                }
            }
        }
    }

    /** The wheel allocates before it changes anything, so the turn can be tried again. Failing futures needs memory too. */
    private void outOfMemory(OutOfMemoryError error) {
        wakeAtNs.set(AWAKE);
        engine.report(thread, error);
        LockSupport.parkNanos(OUT_OF_MEMORY_PAUSE_NS);
    }

    /** A method of its own, so that the JIT compiles it whole and not as part of an endless loop. */
    void turn() {
        // A leftover interrupt would reach the next task, and turn every park into a spin.
        Thread.interrupted();
        long nowNs = nowNs();
        if (!runNextDue(nowNs)) {
            long nextNs = engine.prepare(nowNs);
            if (nextNs > nowNs) {
                idle(nextNs, nowNs);
            }
        }
    }

    private void idle(long untilNs, long nowNs) {
        long idleNs = untilNs - nowNs;
        if (idleNs > WARM_UP_CLEARANCE_NS && jvmWarmUp != null) {
            warmUp(jvmWarmUp, untilNs, nowNs);
            return;
        }
        if (idleNs > Approach.FIRST_LEAD_NS) {
            approach.expect(engine.peek(untilNs));
        }
        long leadNs = approach.leadNs(untilNs, nowNs);
        if (idleNs > leadNs) {
            await(untilNs, untilNs - leadNs, nowNs);
        } else if (idleNs <= leadNs / 2 || rehearse(untilNs, nowNs, approach.allowsFullRehearsal(leadNs, idleNs))) {
            approach.passed(leadNs);
        } else {
            // Only the wheel's own work falls due, so the rehearsals are kept for the deadline after it.
            await(untilNs, untilNs, nowNs);
        }
    }

    /** Returns false if no task is due by the given time. */
    private boolean rehearse(long untilNs, long nowNs, boolean inFull) {
        Object task = engine.callUp(untilNs);
        if (task == null) {
            return false;
        }

        // The test also brings the task and its class into the cache.
        if (task instanceof Rehearsable rehearsable && inFull) {
            try {
                rehearsable.rehearse();
            } catch (Throwable failure) {
                engine.report(task, failure);
            }
        }
        understudy.rehearse(inFull);
        if (inFull) {
            approach.rehearsedInFull(nowNs() - nowNs);
        }
        return true;
    }

    private void warmUp(JvmWarmUp warmUp, long untilNs, long nowNs) {
        warmUp.runOneRound(Approach.COOLING_NS + Approach.LAST_LEAD_NS);
        understudy.rehearse(true);
        if (!JvmWarmUp.isOwed()) {
            jvmWarmUp = null;
        }
        // Or the JIT would compile a spin that had never ended, and throw that code away at the first deadline.
        await(untilNs, nowNs() + WARM_UP_SPIN_NS, nowNs);
    }

    /** Holds the only reference to the task, and is off the stack before any wait. */
    private boolean runNextDue(long nowNs) {
        Object task = engine.startNextDue(nowNs);
        if (task == null) {
            return false;
        }
        approach.started(task, nowNs);
        slowTasks.ran(task, nowNs, nowNs());
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private void await(long untilNs, long returnByNs, long nowNs) {
        InUse current = adoptStrategy();
        wakeAtNs.set(untilNs);
        // Pairs with the writes that come before wakeBy: the inbox's announcement, and changeStrategy.
        if (!engine.needsAttentionBefore(untilNs) && current.strategy == strategy) {
            current.waiter.await(originNanoTime + Math.min(returnByNs, nowNs + LONGEST_WAIT_NS), woken);
        }
        // No fence: a producer that still reads the old time only wakes a thread that is awake.
        wakeAtNs.setRelease(AWAKE);
    }

    @SuppressWarnings("ReferenceEquality")
    private InUse adoptStrategy() {
        WaitStrategy wanted = strategy;
        InUse current = inUse;
        if (current == null || current.strategy != wanted) {
            current = new InUse(wanted, requireNonNull(wanted.newWaiter(), "newWaiter() returned null"));
            inUse = current;
        }
        return current;
    }
}
