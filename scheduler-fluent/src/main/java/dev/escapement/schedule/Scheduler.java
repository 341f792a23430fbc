package dev.escapement.schedule;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.Callable;

/** Makes schedules and keeps track of the live ones. Thread-safe. */
public interface Scheduler {
    /**
     * Begins a schedule. Nothing runs until {@link Schedule#start}.
     *
     * @param task what to run
     * @return the schedule to fill in
     */
    Schedule<Void> schedule(Runnable task);

    /**
     * Begins a schedule whose task has a result, which listeners and the handle see.
     *
     * @param task what to run
     * @param <T> the result's type
     * @return the schedule to fill in
     */
    <T> Schedule<T> schedule(Callable<T> task);

    /**
     * Begins a schedule whose task is told which run it is in.
     *
     * @param task what to run
     * @return the schedule to fill in
     */
    Schedule<Void> scheduleWithRun(RunTask task);

    /** {@return the wall clock that the schedules follow; code that asks it for the time also works in a replay} */
    Clock clock();

    /**
     * Lists the schedules that have started and not ended.
     *
     * @return a snapshot, in order of task id
     */
    List<ScheduleHandle<?>> liveSchedules();

    /** Cancels every live schedule. The scheduler and its executor stay usable. */
    void cancelAll();
}
