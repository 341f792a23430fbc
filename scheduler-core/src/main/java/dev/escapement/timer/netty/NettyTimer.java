package dev.escapement.timer.netty;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.TimerService;
import dev.escapement.timer.internal.Refusable;
import io.netty.util.Timeout;
import io.netty.util.Timer;
import io.netty.util.TimerTask;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Netty's {@link Timer} on one of ours, with the meanings of Netty's {@code HashedWheelTimer}: a time-out has expired once
 * its task starts, and can then no longer be cancelled; what a task throws is logged. Thread-safe.
 */
@SuppressWarnings("exports") // Whoever uses this class has Netty, and nobody else should need it.
public final class NettyTimer implements Timer {
    private static final Logger LOG = LoggerFactory.getLogger("dev.escapement.timer");
    private static final long STOP_POLL_NS = 100_000;

    private enum State {
        WAITING,
        CANCELLED,
        EXPIRED
    }

    private final TimerService timer;

    /** Those that wait or are running. */
    private final Set<Entry> unfinished = ConcurrentHashMap.newKeySet();

    private volatile boolean stopped;

    private NettyTimer(TimerService timer) {
        this.timer = timer;
    }

    /**
     * Makes a view of a timer. Several may share one, and each stops by itself.
     *
     * @param timer which stays the caller's to close
     * @return what to give a client that takes a Netty timer
     */
    public static NettyTimer on(TimerService timer) {
        return new NettyTimer(requireNonNull(timer, "timer"));
    }

    /**
     * Schedules a task.
     *
     * @throws IllegalStateException if this has been stopped, or the timer shut down
     * @throws RejectedExecutionException if the timer is full
     */
    @Override
    public Timeout newTimeout(TimerTask task, long delay, TimeUnit unit) {
        Entry entry = new Entry(requireNonNull(task, "task"));
        requireNonNull(unit, "unit");
        unfinished.add(entry);
        // Pairs with stop, which writes the flag and then reads the set. If that has cancelled it, it has returned it
        // too.
        if ((stopped || timer.isShutdown()) && entry.cancel()) {
            throw new IllegalStateException("The timer cannot be started once stopped. Make another.");
        }
        try {
            entry.future = timer.schedule(entry, delay, unit);
        } catch (RuntimeException refusal) {
            entry.cancel();
            throw refusal;
        }
        // Pairs with cancel, which writes the state and then reads the future.
        if (entry.isCancelled()) {
            entry.release();
        }
        return entry;
    }

    /**
     * Cancels this view's time-outs, and waits for any of their tasks that is running. The timer itself goes on.
     *
     * @return those that it cancelled
     * @throws IllegalStateException if it is called from one of those tasks
     */
    @Override
    public Set<Timeout> stop() {
        if (unfinished.stream().anyMatch(entry -> Thread.currentThread().equals(entry.runner))) {
            throw new IllegalStateException(
                    "stop() waits for the running task, so it cannot be called from a TimerTask.");
        }
        stopped = true;
        Set<Timeout> cancelled = new HashSet<>();
        for (Entry entry : unfinished) {
            if (entry.cancel()) {
                cancelled.add(entry);
            }
        }
        boolean interrupted = false;
        while (unfinished.stream().anyMatch(Entry::isExpired)) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(STOP_POLL_NS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return Collections.unmodifiableSet(cancelled);
    }

    private final class Entry implements Timeout, Runnable, Refusable {
        private static final AtomicReferenceFieldUpdater<Entry, State> STATE =
                AtomicReferenceFieldUpdater.newUpdater(Entry.class, State.class, "state");

        private final TimerTask task;
        private volatile State state = State.WAITING;
        private volatile @Nullable Future<?> future;

        /** Only that thread itself needs to see it. */
        private @Nullable Thread runner;

        Entry(TimerTask task) {
            this.task = task;
        }

        @Override
        public void run() {
            if (STATE.compareAndSet(this, State.WAITING, State.EXPIRED)) {
                runner = Thread.currentThread();
                try {
                    task.run(this);
                } catch (Throwable failure) {
                    LOG.warn("A TimerTask of {} threw", task.getClass().getName(), failure);
                } finally {
                    unfinished.remove(this);
                }
            }
        }

        @Override
        public boolean cancel() {
            boolean won = STATE.compareAndSet(this, State.WAITING, State.CANCELLED);
            if (won) {
                release();
            }
            return won;
        }

        /** As in Netty, one that the executor refuses has expired. The timer reports the refusal. */
        @Override
        public void onRefused() {
            STATE.compareAndSet(this, State.WAITING, State.EXPIRED);
            unfinished.remove(this);
        }

        private void release() {
            unfinished.remove(this);
            Future<?> scheduled = future;
            if (scheduled != null) {
                scheduled.cancel(false);
            }
        }

        @Override
        public Timer timer() {
            return NettyTimer.this;
        }

        @Override
        public TimerTask task() {
            return task;
        }

        @Override
        public boolean isExpired() {
            return state == State.EXPIRED;
        }

        @Override
        public boolean isCancelled() {
            return state == State.CANCELLED;
        }

        @Override
        public String toString() {
            return task.toString();
        }
    }
}
