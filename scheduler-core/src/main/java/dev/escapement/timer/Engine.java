package dev.escapement.timer;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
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
 * wait until the driver means to look anyway. Entries that can wait still wake it once a batch has built up. If the
 * driver leaves {@link #MAX_UNANSWERED_BATCHES} batches unanswered, as it does while a task blocks it, the producer
 * drains the inbox itself. That bounds the cancelled entries that are kept in memory.
 */
final class Engine {
    static final int MAX_UNANSWERED_BATCHES = 16;

    final Set<TimerListener> listeners = new CopyOnWriteArraySet<>();

    private final Inbox inbox = Inbox.create();
    private final Agenda agenda = new Agenda(inbox);
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final Admission admission;
    private final Driver driver;
    private final @Nullable Executor executor;
    private final ErrorHandler errorHandler;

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

    /** Accepts a new task, or throws {@link RejectedExecutionException}. */
    <V> ScheduledTask<V> submit(ScheduledTask<V> task) {
        long deadlineNs = task.deadline;
        long word = admission.admit();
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
            return null;
        }
        try {
            return executor == null ? entry.runClaimed() : entry.handTo(executor);
        } finally {
            agenda.finishCurrent();
            // Pairs with shutDown's write of the flag before it asks whether the agenda is at rest.
            terminateIfDone(admission.current());
        }
    }

    /** Uses a moment in which nothing is due, and returns the time by which the driver must poll again. */
    long prepare(long nowNs) {
        long nextNs = agenda.prepare(nowNs, pendingCount());
        return stopped ? Nanos.NEVER : nextNs;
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
        admission.shutDown();
        stopped = true;
        refuseNewTimers();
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
        return unstarted;
    }

    /** The driver is gone for good: refuses new timers and fails those that have not started. */
    void abort(Throwable cause) {
        refuseNewTimers();
        for (TimerEntry entry : select(any -> true)) {
            entry.abandon(cause);
        }
        terminateIfDone(admission.current());
    }

    boolean isRunningTaskOn(Thread thread) {
        return !select(entry -> entry.isRunningOn(thread)).isEmpty();
    }

    boolean isShutDown() {
        return Admission.isShutDown(admission.current());
    }

    boolean isStopped() {
        return stopped;
    }

    boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || terminated.await(timeout, unit);
    }

    void tell(TimerListener listener, Consumer<TimerListener> event) {
        try {
            event.accept(listener);
        } catch (Throwable failure) {
            report(listener, failure);
        }
    }

    private void refuseNewTimers() {
        admission.shutDown();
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
        try {
            if (agenda.countBatch() >= MAX_UNANSWERED_BATCHES) {
                agenda.help();
            }
        } finally {
            alertDriver();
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
