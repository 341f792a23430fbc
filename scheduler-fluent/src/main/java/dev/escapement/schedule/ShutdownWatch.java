package dev.escapement.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.timer.TimerService;
import dev.escapement.timer.internal.TimerListener;
import dev.escapement.timer.internal.TimerListeners;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/**
 * Tells a listener when an executor shuts down. A foreign executor has no way to say so, and after {@code shutdownNow}
 * runs nothing that could notice, so it is polled from a thread that exists only while there is one to watch.
 */
final class ShutdownWatch {
    private static final long PERIOD_MS = 250;

    private static final ScheduledExecutorService POLLER = newPoller();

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
        } else {
            dropCancelledWakeUps();
        }
    }

    private void endSchedules() {
        listener.onShutdown();
        dropCancelledWakeUps();
    }

    /**
     * Without remove-on-cancel, a cancelled wake-up keeps the JDK's executor alive until it falls due. Repeating the
     * shutdown drops such tasks, and works through the wrappers of {@code Executors}, which hide {@code purge}.
     */
    private void dropCancelledWakeUps() {
        if (executor.isShutdown()) {
            executor.shutdown();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void pollLater() {
        polling = true;
        POLLER.schedule(this::poll, PERIOD_MS, MILLISECONDS);
    }

    /** Not the JDK's shared delay thread, which would keep the class loader of whoever started it for ever. */
    private static ScheduledExecutorService newPoller() {
        ScheduledThreadPoolExecutor poller =
                new ScheduledThreadPoolExecutor(1, task -> newDaemon(task, "escapement-shutdown-watch"));
        poller.setKeepAliveTime(2 * PERIOD_MS, MILLISECONDS);
        poller.allowCoreThreadTimeOut(true);
        return poller;
    }

    private static Thread newDaemon(Runnable task, String name) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(ShutdownWatch.class.getClassLoader());
        return thread;
    }

    private synchronized void poll() {
        polling = false;
        if (wanted && executor.isShutdown()) {
            // Users' listeners must not hold up a thread that every scheduler shares.
            newDaemon(this::endSchedules, "escapement-schedule-end").start();
        } else if (wanted) {
            pollLater();
        }
    }
}
