package dev.escapement.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.timer.VirtualTimer;
import dev.escapement.timer.internal.Refusable;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the wall clock has jumped ahead of the monotonic one, by a step or a suspend, at a cost that does not
 * depend on the number of schedules. A step back needs no watching: a schedule that wakes early just waits again.
 *
 * <p>It compares the offset between the clocks now with the lowest offset at which any wait was worked out. Each pair
 * of readings is ordered so that a pause between them can hide a step for one beat, but never fake one.
 */
final class WallClockWatch {
    private static final long PERIOD_MS = 500;
    private static final long TOLERANCE_NS = 1_000_000;

    private final ScheduledExecutorService executor;
    private final Clock clock;
    private final LongSupplier nanoTime;
    private final Runnable onStep;
    private final Instant originTime;
    private final long originNanoTime;
    private final AtomicLong lowestOffsetNs = new AtomicLong(Long.MAX_VALUE);

    /** A virtual timer announces the steps of its own clock, so a replay can jump from run to run. */
    private final boolean announced;

    /** Guarded by this. */
    private @Nullable Future<?> heartbeat;

    WallClockWatch(ScheduledExecutorService executor, Clock clock, LongSupplier nanoTime, Runnable onStep) {
        this.executor = executor;
        this.clock = clock;
        this.nanoTime = nanoTime;
        this.onStep = onStep;
        originNanoTime = nanoTime.getAsLong();
        originTime = clock.instant();
        announced = executor instanceof VirtualTimer virtual
                && virtual.clock().withZone(clock.getZone()).equals(clock);
    }

    synchronized void start() {
        if (!announced) {
            heartbeat = executor.scheduleWithFixedDelay(new Heartbeat(), PERIOD_MS, PERIOD_MS, MILLISECONDS);
        }
    }

    synchronized void stop() {
        if (heartbeat != null) {
            heartbeat.cancel(false);
            heartbeat = null;
        }
    }

    /** Notes the readings, monotonic first, that a wait is being worked out from. */
    void waitingFrom(long nowNanoTime, Instant now) {
        lower(offsetNs(nowNanoTime, now));
    }

    private void lower(long offsetNs) {
        long lowestNs = lowestOffsetNs.get();
        while (offsetNs < lowestNs && !lowestOffsetNs.compareAndSet(lowestNs, offsetNs)) {
            lowestNs = lowestOffsetNs.get();
        }
    }

    private long offsetNs(long nowNanoTime, Instant now) {
        return Times.nanosBetween(originTime, now) - (nowNanoTime - originNanoTime);
    }

    private synchronized void restart() {
        if (heartbeat != null && !executor.isShutdown()) {
            try {
                stop();
                start();
            } catch (RejectedExecutionException e) {
                ScheduleLog.LOG.error("The executor refuses the wall-clock check, so steps will go unnoticed", e);
            }
        }
    }

    private final class Heartbeat implements Runnable, Refusable {
        @Override
        public void onRefused() {
            // A refusal ends a periodic task.
            restart();
        }

        @Override
        public void run() {
            try {
                Instant now = clock.instant();
                if (offsetNs(nanoTime.getAsLong(), now) - TOLERANCE_NS > lowestOffsetNs.get()) {
                    // Before the requests: a wait that is worked out after this either lowers it again or gets one.
                    lowestOffsetNs.set(Long.MAX_VALUE);
                    onStep.run();
                }
            } catch (RuntimeException e) {
                ScheduleLog.LOG.error("Could not check the wall clock for steps", e);
            }
        }

        @Override
        public String toString() {
            return "the scheduler's wall-clock check";
        }
    }
}
