package dev.escapement.timer;

import dev.escapement.timer.internal.TimerListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The executor behind every timer: it admits entries from any thread, runs them when a {@link Driver} polls it with
 * the time, and shuts down.
 *
 * <p>A thread that adds or changes an entry pushes it to the {@link Inbox}, then wakes the driver if the entry cannot
 * wait until the driver means to look anyway. {@link Intake} says how the entries that can wait are kept from piling up.
 */
final class Engine {

    final Tally tally = new Tally();
    final Set<TimerListener> listeners = new CopyOnWriteArraySet<>();

    private final Inbox inbox = Inbox.create();
    private final Agenda agenda = new Agenda(inbox);
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Admission admission;
    private final Driver driver;
    private final @Nullable Executor executor;
    private final ErrorHandler errorHandler;

    /** The admission word's flag again, on a cache line that producers do not write. Set just before that one. */
    private volatile boolean shutDown;

    private volatile boolean stopped;

    Engine(Driver driver, @Nullable Executor executor, ErrorHandler errorHandler, long maxPending) {
        this.driver = driver;
        this.executor = executor;
        this.errorHandler = errorHandler;
        this.admission = new Admission(maxPending);
    }

    long nowNs() {
        return driver.nowNs();
    }

    long pendingCount() {
        return Admission.pending(admission.current());
    }

    boolean hasExecutor() {
        return executor != null;
    }

    long nextDeadlineNs() {
        try {
            return agenda.nextDeadlineNs();
        } finally {
            alertDriver();
        }
    }

    /** Accepts a new task, or throws {@link RejectedExecutionException}. */
    <V> ScheduledTask<V> submit(ScheduledTask<V> task) {
        try {
            return admit(task);
        } catch (RejectedExecutionException rejection) {
            tally.rejected.increment();
            throw rejection;
        }
    }

    private <V> ScheduledTask<V> admit(ScheduledTask<V> task) {
        long deadlineNs = task.deadline;
        if (shutDown) {
            throw Admission.shutDownRejection();
        }
        long word = admission.admit();
        if (Admission.isShutDown(word)) {
            // The timer may have terminated already, so this must not reach the inbox.
            changed(false, true);
            throw Admission.shutDownRejection();
        }
        push(task, deadlineNs);
        // Pairs with shutDown's write before its scan: either the scan finds this task, or this read finds the flag.
        // A periodic task may have run by now, so it is only cancelled.
        if (isShutDown() && task.withdraw() && !task.isPeriodic()) {
            throw Admission.shutDownRejection();
        }
        if (Admission.completesBatch(word)) {
            answerBatch();
        }
        return task;
    }

    void push(TimerEntry entry, long byNs) {
        inbox.push(entry, byNs);
        driver.wakeBy(byNs);
    }

    /** Brings forward the time by which an entry that is already in the inbox is looked at. */
    void expedite(long byNs) {
        inbox.announce(byNs);
        driver.wakeBy(byNs);
    }

    /** Accounts for a change to an entry, after its push if there was one. */
    void changed(boolean pushed, boolean noLongerPending) {
        long word = pushed || noLongerPending ? admission.record(pushed, noLongerPending) : admission.current();
        if (pushed && Admission.completesBatch(word)) {
            answerBatch();
        }
        terminateIfDone(word);
    }

    /** Starts the first timer that is due by {@code nowNs} and returns the user's task, or null if none is due. */
    @Nullable
    Object startNextDue(long nowNs) {
        TimerEntry entry = stopped ? null : agenda.claimDue(nowNs, executor != null);
        if (entry == null) {
            // A claim that came to nothing may have made a shutdown think that a task was running.
            terminateIfShutDownAndDone();
            return null;
        }
        try {
            long latenessNs = nowNs - entry.deadline;
            Object task = executor == null ? entry.runClaimed() : entry.handTo(executor);
            tally.fired(Math.max(0, latenessNs), this);
            return task;
        } finally {
            agenda.finishCurrent();
            // Pairs with shutDown's write of the flag before it asks whether the agenda is at rest.
            terminateIfShutDownAndDone();
        }
    }

    /** Uses a moment in which nothing is due, and returns the time by which the driver must poll again. */
    long prepare(long nowNs) {
        long nextNs = agenda.prepare(nowNs, admission);
        return stopped ? Nanos.NEVER : nextNs;
    }

    /** The user's task of the first timer due by the given time, or null. Only a hint. */
    @Nullable
    Object peek(long timeNs) {
        return agenda.peek(timeNs, false);
    }

    /** As {@link #peek}, and readies that timer's start. */
    @Nullable
    Object callUp(long timeNs) {
        // A write that changes nothing, to take the cache line back from the last producer.
        admission.record(false, false);
        return agenda.peek(timeNs, true);
    }

    /** Whether something has happened since {@link #prepare} that cannot wait until the given time. */
    boolean needsAttentionBefore(long timeNs) {
        return inbox.earliestNs() < timeNs || isTerminated();
    }

    /** Tells the error handler. Never throws. */
    void report(Object task, Throwable failure) {
        TimerLog.report(errorHandler, task, failure);
    }

    /** Refuses new timers and cancels the periodic ones. */
    void shutDown() {
        refuseNewTimers();
        tellOfShutdown();
        select(TimerEntry::isPeriodic).forEach(TimerEntry::drop);
        terminateIfDone(admission.current());
    }

    /** After {@link #shutDown}, cancels the timers due after the given time, and returns how many there were. */
    long cancelBeyond(long timeNs) {
        long cancelled = 0;
        for (TimerEntry entry : select(candidate -> candidate.waitsBeyond(timeNs))) {
            cancelled += entry.drop() ? 1 : 0;
        }
        return cancelled;
    }

    /** Refuses new timers, interrupts the running ones and returns those that had not started. */
    List<Runnable> stop() {
        refuseNewTimers();
        stopped = true;
        List<TimerEntry> entries = select(any -> true);
        List<Runnable> unstarted = new ArrayList<>();
        for (TimerEntry entry : entries) {
            Runnable task = entry.surrender();
            if (task != null) {
                unstarted.add(task);
            }
        }
        // Last, or an interrupted worker of the executor would go on to start a task that should be returned.
        entries.forEach(TimerEntry::interruptIfRunning);
        terminateIfDone(admission.current());
        // After the interrupts, since a listener may wait for the termination. It may also cancel its own tasks.
        tellOfShutdown();
        unstarted.removeIf(task -> ((Future<?>) task).isCancelled());
        return unstarted;
    }

    /** The driver is gone for good: refuses new timers and fails those that have not started. */
    void abort(Throwable cause) {
        refuseNewTimers();
        tellOfShutdown();
        for (TimerEntry entry : select(any -> true)) {
            entry.abandon(cause);
        }
        terminateIfDone(admission.current());
    }

    boolean isRunningTaskOn(Thread thread) {
        return !select(entry -> entry.isRunningOn(thread)).isEmpty();
    }

    boolean isShutDown() {
        return shutDown;
    }

    boolean isStopped() {
        return stopped;
    }

    boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || (timeout > 0 && terminated.await(timeout, unit));
    }

    void tell(TimerListener listener, Consumer<TimerListener> event) {
        try {
            event.accept(listener);
        } catch (Throwable failure) {
            report(listener, failure);
        }
    }

    private void refuseNewTimers() {
        shutDown = true;
        admission.shutDown();
    }

    private void tellOfShutdown() {
        for (TimerListener listener : List.copyOf(listeners)) {
            if (listeners.remove(listener)) {
                tell(listener, TimerListener::onShutdown);
            }
        }
    }

    private List<TimerEntry> select(Predicate<TimerEntry> test) {
        try {
            return agenda.select(test);
        } finally {
            alertDriver();
        }
    }

    private void answerBatch() {
        boolean alert = true;
        try {
            alert = agenda.answerBatch();
        } finally {
            if (alert) {
                alertDriver();
            }
        }
    }

    private void terminateIfShutDownAndDone() {
        if (shutDown && !isTerminated()) {
            terminateIfDone(admission.current());
        }
    }

    private void terminateIfDone(long word) {
        if (Admission.isShutDown(word) && Admission.pending(word) == 0 && agenda.isAtRest()) {
            terminated.countDown();
            alertDriver();
        }
    }

    private void alertDriver() {
        expedite(Inbox.AT_ONCE);
    }
}
