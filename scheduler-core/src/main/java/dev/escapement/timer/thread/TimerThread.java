package dev.escapement.timer.thread;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.TimerLog;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** The life of a timer's own thread: starting it, keeping it going whatever is thrown, and waiting for its end. */
public final class TimerThread {
    private static final long START_POLL_MS = 20;

    /** The thread may be waiting for the caller, to finish initialising a class whose lambda it has been given. */
    private static final int MOST_START_POLLS = 150;

    private static final long RETRY_PAUSE_NS = 100_000_000;
    private static final long CLOSE_POLL_MS = 100;

    /** After this many, close() warns; and gives up, if nothing is running and nothing has started. */
    private static final int CLOSE_POLLS_PER_WARNING = 100;

    private final TimerLoop loop;
    private final Engine engine;
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final Thread thread;

    public TimerThread(TimerLoop loop, ThreadFactory factory) {
        this.loop = loop;
        engine = loop.engine;
        thread = factory.newThread(this::run);
        if (thread == null) {
            throw new IllegalStateException("The thread factory " + factory + " returned no thread");
        }
    }

    /** Starts the thread and waits until it can run tasks, so that a failure to start reaches the caller. */
    public void start() {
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
                        TimerLog.warn(
                                "{} is not ready yet, and its timers will wait for it. If a static initialiser builds the"
                                        + " timer, take the thread factory and the wait strategy from another class.",
                                thread);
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

    private void run() {
        try {
            engine.driverThreadId = TimerSlack.lowerForThisThread();
            loop.begin();
            loop.loadClasses();
            ready.complete(true);
            while (!engine.isTerminated()) {
                try {
                    loop.turn();
                } catch (VirtualMachineError | LinkageError error) {
                    pauseAfter(error);
                }
            }
        } catch (Throwable failure) {
            if (!ready.completeExceptionally(failure)) {
                try {
                    engine.abort(failure);
                } finally {
                    engine.report(thread, failure);
                }
            }
        }
    }

    /** The engine allocates before it changes anything, so a turn can be tried again once there is memory. */
    private void pauseAfter(Error error) {
        try {
            engine.report(thread, error);
            LockSupport.parkNanos(RETRY_PAUSE_NS);
        } catch (VirtualMachineError | LinkageError stillNoMemory) {
            // Even a first call can need memory, to link it.
        }
    }

    /** After a shutdown, waits for the tasks and the thread to end, unless they never can. */
    public void join() {
        join(CLOSE_POLLS_PER_WARNING);
    }

    void join(int pollsPerWarning) {
        if (Thread.currentThread().equals(thread)) {
            return;
        }
        boolean interrupted = false;
        while (true) {
            try {
                if (awaitTasks(pollsPerWarning)) {
                    thread.join(CLOSE_POLL_MS * pollsPerWarning);
                }
                break;
            } catch (InterruptedException e) {
                interrupted = true;
                engine.stop().forEach(unstarted -> ((Future<?>) unstarted).cancel(false));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns false if it gave up. */
    private boolean awaitTasks(int pollsPerWarning) throws InterruptedException {
        long pending = engine.pendingCount();
        int stalledPolls = 0;
        for (int polls = 1; !engine.awaitTermination(CLOSE_POLL_MS, MILLISECONDS); polls++) {
            // A thread whose stack overflowed may have left either of these undone.
            engine.terminateIfDone();
            engine.wakeDriver();
            Set<Thread> busy = engine.threadsInUserCode();
            if (!busy.isEmpty() && busy.stream().allMatch(Threads::isExiting)) {
                return false;
            }
            long pendingBefore = pending;
            pending = engine.pendingCount();
            stalledPolls = busy.isEmpty() && pending == pendingBefore ? stalledPolls + 1 : 0;
            if (stalledPolls >= pollsPerWarning) {
                TimerLog.warn(
                        "close() returns although {} task(s) of {} have not started. The timer's executor holds them:"
                                + " it has dropped them, or is busy, perhaps with this very call.",
                        pending,
                        thread);
                return false;
            }
            if (!busy.isEmpty() && polls % pollsPerWarning == 0) {
                TimerLog.warn("close() is still waiting for a task of {} to finish", thread);
            }
        }
        return true;
    }
}
