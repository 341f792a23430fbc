package dev.escapement.schedule;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.runtime.Job;
import dev.escapement.schedule.runtime.SchedulerListeners;
import dev.escapement.schedule.runtime.SchedulerRuntime;
import dev.escapement.timer.TimerService;
import dev.escapement.timer.VirtualTimer;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;

/**
 * A {@link Scheduler} over any {@link ScheduledExecutorService}, which it never shuts down. Thread-safe.
 *
 * <p>Its schedules share at most two wake-ups on the executor, one for each clock. While any follows the wall clock, one
 * more task checks that clock for steps twice a second. When the executor shuts down the schedules end: at once on a
 * {@link TimerService}, and within a second on any other.
 */
public final class ScheduledExecutorServiceScheduler implements Scheduler {

    private final SchedulerRuntime runtime;

    /**
     * Makes a scheduler on the system clock in the default zone or, for a {@link VirtualTimer}, on its clock.
     *
     * @param executor what waits, and by default runs the tasks
     */
    public ScheduledExecutorServiceScheduler(ScheduledExecutorService executor) {
        this(
                executor,
                executor instanceof VirtualTimer virtual ? virtual.clock() : Clock.system(ZoneId.systemDefault()));
    }

    /**
     * Makes a scheduler on a given wall clock.
     *
     * @param executor what waits, and by default runs the tasks
     * @param clock the wall clock; its zone is that of schedules that name none
     */
    public ScheduledExecutorServiceScheduler(ScheduledExecutorService executor, Clock clock) {
        runtime = new SchedulerRuntime(
                Events.INSTANCE,
                requireNonNull(executor, "executor"),
                requireNonNull(clock, "clock"),
                null,
                new SchedulerListeners(true));
    }

    /**
     * Makes a scheduler for an executor whose delays do not follow {@link System#nanoTime}, such as a wrapped
     * {@link VirtualTimer} or another library's simulation.
     *
     * @param executor what waits, and by default runs the tasks
     * @param clock the wall clock; its zone is that of schedules that name none
     * @param nanoTime the monotonic clock that the executor's delays follow
     */
    public ScheduledExecutorServiceScheduler(ScheduledExecutorService executor, Clock clock, LongSupplier nanoTime) {
        runtime = new SchedulerRuntime(
                Events.INSTANCE,
                requireNonNull(executor, "executor"),
                requireNonNull(clock, "clock"),
                requireNonNull(nanoTime, "nanoTime"),
                new SchedulerListeners(true));
    }

    @Override
    public Schedule<Void> schedule(Runnable task) {
        return begin(Job.ofRunnable(requireNonNull(task, "task")));
    }

    @Override
    public <T> Schedule<T> schedule(Callable<T> task) {
        return begin(Job.ofCallable(requireNonNull(task, "task")));
    }

    @Override
    public Schedule<Void> scheduleWithRun(RunTask task) {
        return begin(Job.ofRunTask(requireNonNull(task, "task")));
    }

    @Override
    public Clock clock() {
        return runtime.clock();
    }

    @Override
    public List<ScheduleHandle<?>> liveSchedules() {
        return runtime.live();
    }

    @Override
    public void cancelAll() {
        runtime.cancelAll();
    }

    @Override
    public void addListener(ExecutionListener listener) {
        runtime.listeners.add(listener);
    }

    private <T> Schedule<T> begin(Job<T> job) {
        runtime.prewarmOnce();
        return new Schedule<>(runtime, job);
    }
}
