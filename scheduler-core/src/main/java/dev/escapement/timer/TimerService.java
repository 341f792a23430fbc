package dev.escapement.timer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.timer.engine.Counters;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.EngineDump;
import dev.escapement.timer.engine.Invocations;
import dev.escapement.timer.engine.Nanos;
import dev.escapement.timer.engine.PeriodicTask;
import dev.escapement.timer.engine.ScheduledTask;
import dev.escapement.timer.engine.TaskState;
import dev.escapement.timer.engine.TimerLog;
import dev.escapement.timer.internal.ObservableTimer;
import dev.escapement.timer.late.LateReporter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ScheduledExecutorService} on a timing wheel. The subclasses differ only in what drives it.
 *
 * <p>Tasks start in deadline order, ties in order of arrival, and never early. Scheduling and cancelling take constant
 * time and work from any thread, and a cancelled task is released at once. Wherever the interface leaves a choice, a
 * timer behaves as {@link ScheduledThreadPoolExecutor} does with remove-on-cancel.
 */
@SuppressWarnings("exports") // The base class has no member that users can reach.
public abstract sealed class TimerService extends ObservableTimer implements ScheduledExecutorService, AutoCloseable
        permits HashedWheelTimer, PolledTimer, VirtualTimer {
    final Engine engine;

    /** What {@link #nanoTime} read at the engine's time zero. */
    private final long originNanoTime;

    /** Spares a call ahead of reading the clock, which in cold code makes a task about a microsecond later. */
    private final boolean onSystemClock = this instanceof HashedWheelTimer;

    TimerService(Engine engine, long originNanoTime) {
        super(engine);
        this.originNanoTime = originNanoTime;
        this.engine = engine;
    }

    /**
     * Reads the monotonic clock that this timer's deadlines follow. Compare values by subtraction.
     *
     * @return nanoseconds from an arbitrary origin; for {@link HashedWheelTimer}, {@link System#nanoTime}
     */
    public abstract long nanoTime();

    /**
     * Makes a reusable timer, which is not yet set.
     *
     * @param task what it runs
     * @return the alarm
     */
    public final Alarm newAlarm(Runnable task) {
        return new AlarmHandle(engine, originNanoTime, requireNonNull(task, "task"));
    }

    /** {@return a snapshot of the statistics; taking one does not disturb the timer} */
    public final TimerStats stats() {
        Counters counters = engine.counters;
        return new TimerStats(
                pendingCount(),
                counters.fired(),
                counters.cancelled(),
                counters.failed(),
                counters.rejected(),
                counters.worstLatenessNs());
    }

    /**
     * Sets what receives each firing's lateness: the nanoseconds from its deadline until the timer took it up. It is
     * called by the thread that drives the timer, after the task or its hand-off, and nothing is allocated for it.
     *
     * @param recorder such as an HdrHistogram's {@code recordValue}, or null for none; what it throws goes to the error
     *     handler
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    public final void setLatenessRecorder(@Nullable LongConsumer recorder) {
        engine.setLatenessRecorder(recorder);
    }

    /**
     * Reports each firing that is late, with its cause. A thread of its own gathers the evidence and calls the listener,
     * within about 20 ms of the task's return; it ends with the timer. Of those that wait for it 1,024 are kept, and the
     * rest counted. Each report is also the JFR event {@code dev.escapement.LateFiring}.
     *
     * @param threshold longer than zero; a firing that is later than this is reported
     * @param listener takes the place of any other; null for none. What it throws goes to the error handler
     * @throws IllegalArgumentException unless the threshold is longer than zero
     */
    @SuppressWarnings("exports") // Users need not have JSpecify.
    public final void setLateListener(Duration threshold, @Nullable Consumer<? super LateFiring> listener) {
        long thresholdNs = Nanos.ofPositive("threshold", threshold);
        if (listener == null) {
            engine.delayWatch = null;
        } else {
            LateReporter.start(engine, thresholdNs, listener);
        }
    }

    /**
     * Says what the timer is doing: its state and strategy, its counts, the task that is running and for how long, and
     * the next five deadlines. It works from any thread, also while a task blocks the timer.
     *
     * @return lines for a person to read, whose wording may change
     */
    public final String dump() {
        return this + "\nIt is " + state() + ": " + stats() + EngineDump.of(engine);
    }

    /** The state, in a word or two. */
    final String state() {
        return isTerminated() ? "terminated" : isShutdown() ? "shutting down" : "running";
    }

    /**
     * Counts the tasks that have yet to start. A periodic task counts until it ends.
     *
     * @return the number that {@code maxPending} limits
     */
    public final long pendingCount() {
        return engine.pendingCount();
    }

    @Override
    public final ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        // The clock first: whatever comes before that read adds to the task's lateness.
        long nowNanoTime = onSystemClock ? System.nanoTime() : nanoTime();
        return submit(nowNanoTime, command, unit.toNanos(delay), 0);
    }

    /**
     * Schedules a task for an absolute time, so that the caller's own delays do not add to its lateness.
     *
     * @param command the task
     * @param deadlineNanoTime a value of {@link #nanoTime}; if it has passed, the task is due now
     * @return the task's future
     * @throws RejectedExecutionException if the timer is shut down or full
     */
    public final ScheduledFuture<?> scheduleAt(Runnable command, long deadlineNanoTime) {
        long nowNanoTime = nanoTime();
        return submit(nowNanoTime, command, deadlineNanoTime - nowNanoTime, 0);
    }

    @Override
    public final <V> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        long nowNanoTime = onSystemClock ? System.nanoTime() : nanoTime();
        return submit(nowNanoTime, callable, unit.toNanos(delay), TaskState.CALLABLE);
    }

    @Override
    public final ScheduledFuture<?> scheduleAtFixedRate(
            Runnable command, long initialDelay, long period, TimeUnit unit) {
        return repeat(command, initialDelay, period, unit, true);
    }

    @Override
    public final ScheduledFuture<?> scheduleWithFixedDelay(
            Runnable command, long initialDelay, long delay, TimeUnit unit) {
        return repeat(command, initialDelay, delay, unit, false);
    }

    /** Runs a task as soon as the timers already due have started. An exception from it goes to the error handler. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public final void execute(Runnable command) {
        submit(nanoTime(), command, 0, TaskState.UNWATCHED);
    }

    @Override
    public final Future<?> submit(Runnable task) {
        return schedule(task, 0, NANOSECONDS);
    }

    @Override
    public final <T> Future<T> submit(Runnable task, T result) {
        return schedule(Executors.callable(task, result), 0, NANOSECONDS);
    }

    @Override
    public final <T> Future<T> submit(Callable<T> task) {
        return schedule(task, 0, NANOSECONDS);
    }

    @Override
    public final <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return Invocations.all(engine, this::beforeWaitingForDueTasks, tasks, Nanos.NEVER);
    }

    @Override
    public final <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return Invocations.all(engine, this::beforeWaitingForDueTasks, tasks, unit.toNanos(timeout));
    }

    @Override
    public final <T> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return Invocations.any(engine, this::beforeWaitingForDueTasks, tasks, Nanos.NEVER);
        } catch (TimeoutException after292Years) {
            throw new ExecutionException(after292Years);
        }
    }

    @Override
    public final <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Invocations.any(engine, this::beforeWaitingForDueTasks, tasks, unit.toNanos(timeout));
    }

    /** Refuses new tasks and cancels the periodic ones. Delayed one-shot tasks still run. Does not wait. */
    @Override
    public final void shutdown() {
        engine.shutDown();
    }

    /**
     * Refuses new tasks and interrupts the running ones. Does not wait.
     *
     * @return the futures of the tasks that had not started, neither done nor cancelled, in no particular order
     */
    @Override
    public final List<Runnable> shutdownNow() {
        return engine.stop();
    }

    @Override
    public final boolean isShutdown() {
        return engine.isShutDown();
    }

    @Override
    public final boolean isTerminated() {
        return engine.isTerminated();
    }

    @Override
    public final boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.awaitTermination(timeout, unit);
    }

    /**
     * Shuts down, lets the tasks that are already due finish, and cancels those that are not, logging how many. So a
     * forgotten far timer never hangs a try-with-resources block. To let delayed tasks run instead, call
     * {@link #shutdown} and {@link #awaitTermination} first.
     *
     * <p>Called from inside a task, the error handler or the lateness recorder, it does not wait. Nor does it wait for a
     * task that is in {@link System#exit}, or, logging a warning, for an executor that runs none of the tasks that it
     * holds for ten seconds. Interrupted while it waits, it cancels what has not started, interrupts what has, waits
     * for that and returns with the interrupt flag set.
     */
    @Override
    public final void close() {
        engine.shutDown();
        long cancelled = engine.cancelBeyond(engine.nowNs());
        if (cancelled > 0) {
            TimerLog.info("Closing the timer cancelled {} task(s) that were not yet due", cancelled);
        }
        if (!engine.threadsInUserCode().contains(Thread.currentThread())) {
            finishDueTasks();
        }
    }

    /** A caller's clock may read a little before the origin, as a cached one can on another thread. */
    private long toEngineTime(long nowNanoTime) {
        return Math.max(0, nowNanoTime - originNanoTime);
    }

    /** The part of {@link #close} that depends on the driver. */
    abstract void finishDueTasks();

    /** The caller is about to wait for tasks that are due, which a timer with no thread may take as its cue. */
    void beforeWaitingForDueTasks() {}

    private <V> ScheduledFuture<V> submit(long nowNanoTime, Object task, long delayNs, int flags) {
        requireNonNull(task, "task");
        return engine.submit(
                new ScheduledTask<V>(engine, task, Nanos.after(toEngineTime(nowNanoTime), delayNs), flags));
    }

    private ScheduledFuture<?> repeat(Runnable task, long initialDelay, long period, TimeUnit unit, boolean fixedRate) {
        long firstNs = Nanos.after(engine.nowNs(), unit.toNanos(initialDelay));
        requireNonNull(task, "task");
        if (period <= 0) {
            throw new IllegalArgumentException(
                    "The time between runs must be above zero, but was " + period + " " + unit);
        }
        return engine.submit(new PeriodicTask(engine, task, firstNs, unit.toNanos(period), fixedRate));
    }
}
