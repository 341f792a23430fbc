package dev.escapement.timer;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Fires a few hundred empty timers on a shadow of the real timer, once in each JVM, while the real one has nothing to
 * do. Otherwise the first real timer would wait at its deadline while the JVM linked the code that starts it.
 */
final class JvmWarmUp {
    /** Enough for the JIT's first compiler, and too few for the second to specialise the code on empty tasks. */
    private static final AtomicInteger ROUNDS_OWED = new AtomicInteger(300);

    private static final Duration NEVER_SLOW = Duration.ofDays(1);

    private final TimerThread shadow = new TimerThread(HashedWheelTimer.builder()
            .waitStrategy(WaitStrategy.busySpin())
            .threadFactory(loop -> Thread.currentThread())
            .slowTaskThreshold(NEVER_SLOW));

    static boolean isOwed() {
        return ROUNDS_OWED.get() > 0;
    }

    /** Takes about a tenth of a millisecond, after the first. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void runOneRound(long delayNs) {
        List<Runnable> tasks = Understudy.EMPTY_TASKS;
        Runnable task = tasks.get(Math.floorMod(ROUNDS_OWED.decrementAndGet(), tasks.size()));
        shadow.engine.submit(new ScheduledTask<Void>(shadow.engine, task, shadow.nowNs() + delayNs, 0));
        while (shadow.engine.pendingCount() > 0) {
            shadow.turn();
        }
    }
}
