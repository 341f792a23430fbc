package dev.escapement.schedule;

import dev.escapement.timer.internal.Prewarmable;
import dev.escapement.timer.internal.Refusable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time work on a schedule, with no lock. Either a thread holds the turn, or it rests with one
 * wake-up that is pending on the executor. It is taken by that wake-up when it fires, or by a thread with a request.
 *
 * <p>A thread with a request writes it and then tries to take the turn. The holder gives the turn up and then looks for
 * requests. So one of them deals with it, and neither waits for the other.
 */
final class Turn {
    /** What a wake-up does once it has the turn. */
    @FunctionalInterface
    interface Holder {
        /** {@code refusal} is what an executor threw, if the task cannot be run where it should be. */
        void woke(@Nullable Throwable refusal);
    }

    private static final String REPLAY_WARNING =
            "{} runs on another thread, and virtual time does not wait for it, so runs may be missed."
                    + " In a replay, pass Runnable::run to withExecutor.";

    private final AtomicReference<@Nullable Wakeup> resting = new AtomicReference<>();
    private final SchedulerContext context;
    private final Settings settings;
    private final Holder holder;
    private final Prewarmable prewarmer;

    /** The thread that makes a turn holds it. */
    Turn(SchedulerContext context, Settings settings, Holder holder, Prewarmable prewarmer) {
        this.prewarmer = prewarmer;
        this.context = context;
        this.settings = settings;
        this.holder = holder;
    }

    /** Gives the turn up until a reading of the monotonic clock. If this throws, the caller still holds it. */
    void restUntil(long nanoTime) {
        Wakeup wakeup = new Wakeup();
        resting.set(wakeup);
        try {
            wakeup.future = context.scheduleAt(wakeup, nanoTime);
        } catch (RuntimeException | Error rejection) {
            if (resting.compareAndSet(wakeup, null)) {
                throw rejection;
            }
        }
        // Pairs with take(), which writes the flag and then reads the future.
        if (wakeup.withdrawn) {
            wakeup.withdraw();
        }
    }

    /** Takes the turn if it is resting. */
    boolean take() {
        Wakeup wakeup = resting.getAndSet(null);
        if (wakeup == null) {
            return false;
        }
        wakeup.withdraw();
        return true;
    }

    private final class Wakeup implements Runnable, Refusable, Prewarmable {
        volatile @Nullable Future<?> future;
        volatile boolean withdrawn;

        void withdraw() {
            withdrawn = true;
            Future<?> pending = future;
            if (pending != null) {
                pending.cancel(false);
            }
        }

        @Override
        public void run() {
            Executor own = settings.executor;
            if (own == null) {
                wake(null);
                return;
            }
            try {
                // The turn rests until the executor gets to this, so its queue never holds up a cancellation.
                own.execute(context.isReplay() ? wakeInReplay() : () -> wake(null));
            } catch (RuntimeException | Error refusal) {
                wake(refusal);
            }
        }

        private Runnable wakeInReplay() {
            Thread advancing = Thread.currentThread();
            return () -> {
                if (!Thread.currentThread().equals(advancing) && context.loggedWarnings.add(REPLAY_WARNING)) {
                    ScheduleLog.LOG.warn(REPLAY_WARNING, settings.name());
                }
                wake(null);
            };
        }

        @Override
        public void prewarm() {
            prewarmer.prewarm();
        }

        @Override
        public void onRefused() {
            wake(new RejectedExecutionException("The timer's executor refused the run"));
        }

        private void wake(@Nullable Throwable refusal) {
            if (resting.compareAndSet(this, null)) {
                holder.woke(refusal);
            }
        }

        @Override
        public String toString() {
            return settings.name();
        }
    }
}
