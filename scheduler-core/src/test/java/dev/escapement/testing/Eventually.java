package dev.escapement.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another thread will do. The limit only turns a hang into a failure; no test depends on it. */
public final class Eventually {
    public static final long LIMIT_SECONDS = 40;

    private Eventually() {}

    public static void await(CountDownLatch latch) {
        until(() -> latch.getCount() == 0);
    }

    public static void until(BooleanSupplier condition) {
        long startNanoTime = System.nanoTime();
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - startNanoTime).as("time waited").isLessThan(SECONDS.toNanos(LIMIT_SECONDS));
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(200_000);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public static void collected(WeakReference<?> reference) {
        until(() -> {
            System.gc();
            return reference.get() == null;
        });
    }
}
