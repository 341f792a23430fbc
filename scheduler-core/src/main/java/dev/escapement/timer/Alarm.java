package dev.escapement.timer;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * A reusable timer for one task, from {@link TimerService#newAlarm}. Setting, moving, cancelling and firing allocate
 * nothing, and moving it later is the cheapest of them. Every method works from any thread, and from inside the task.
 *
 * <p>The last call wins: each setting runs the task at most once, and runs never overlap. What the task throws goes to
 * the error handler, and the alarm can be set again. An alarm that has been moved may lose its place among equal
 * deadlines. One that is set for a time before its last run goes behind the timers that were due by that run, so that it
 * cannot starve them.
 *
 * <p>Alarms do not count towards {@code maxPending}, so setting one never fails for want of room. Any form of shutdown
 * cancels them, and {@code shutdownNow} does not list them. The timer holds the task of no alarm that is cancelled.
 */
public sealed interface Alarm permits AlarmHandle {
    /**
     * Sets the alarm, or moves it if it is set.
     *
     * @param deadlineNanoTime a value of {@link TimerService#nanoTime}; if it has passed, the alarm is due now
     * @throws RejectedExecutionException if the timer is shut down
     */
    void setAt(long deadlineNanoTime);

    /**
     * Sets the alarm, or moves it if it is set. This reads the clock, which {@link #setAt} need not.
     *
     * @param delay from now; zero or less means due now
     * @param unit the delay's
     * @throws RejectedExecutionException if the timer is shut down
     */
    void setAfter(long delay, TimeUnit unit);

    /**
     * Unsets the alarm. A run that has begun is left to finish.
     *
     * @return whether this call prevented a run
     */
    boolean cancel();

    /** {@return whether a run is to come} */
    boolean isSet();
}
