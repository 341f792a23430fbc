package dev.escapement.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.timer.TimerService;
import dev.escapement.timer.internal.TimerListener;
import dev.escapement.timer.internal.TimerListeners;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Tells a listener when an executor shuts down. A foreign executor has no way to say so, and after {@code shutdownNow}
 * runs nothing that could notice, so it is polled from the JDK's shared delay thread.
 */
final class ShutdownWatch {
    private static final long PERIOD_MS = 250;

    private final ScheduledExecutorService executor;
    private final TimerListener listener;

    /** Guarded by this. */
    private boolean wanted;

    private boolean polling;

    ShutdownWatch(ScheduledExecutorService executor, TimerListener listener) {
        this.executor = executor;
        this.listener = listener;
    }

    synchronized void start() {
        wanted = true;
        if (executor instanceof TimerService timer) {
            TimerListeners.of(timer).add(listener);
        } else if (!polling) {
            pollLater();
        }
    }

    synchronized void stop() {
        wanted = false;
        if (executor instanceof TimerService timer) {
            TimerListeners.of(timer).remove(listener);
        }
    }

    private void endSchedules() {
        listener.onShutdown();
        // Without remove-on-cancel, a cancelled wake-up would keep the JDK's executor alive until it fell due.
        if (executor instanceof ThreadPoolExecutor pool) {
            pool.purge();
        }
    }

    private void pollLater() {
        polling = true;
        CompletableFuture.delayedExecutor(PERIOD_MS, MILLISECONDS, Runnable::run)
                .execute(this::poll);
    }

    private synchronized void poll() {
        polling = false;
        if (wanted && executor.isShutdown()) {
            // Users' listeners must not hold up a thread that the whole JVM shares.
            Thread ender = new Thread(this::endSchedules, "escapement-schedule-end");
            ender.setDaemon(true);
            ender.start();
        } else if (wanted) {
            pollLater();
        }
    }
}
