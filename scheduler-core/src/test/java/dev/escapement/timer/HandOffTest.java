package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.timer.internal.Refusable;
import dev.escapement.timer.internal.TimerAccess;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HandOffTest {
    private final ExecutorService pool = Executors.newFixedThreadPool(3);
    private final HashedWheelTimer timer =
            HashedWheelTimer.builder().executor(pool).build();

    @AfterEach
    void stop() {
        timer.close();
        pool.shutdown();
    }

    @Test
    void aBlockedTaskDelaysNoOther() throws Exception {
        CountDownLatch other = new CountDownLatch(1);
        Future<Boolean> blocked = timer.submit(() -> other.await(1, HOURS));
        timer.schedule(other::countDown, 1, MILLISECONDS);
        assertThat(blocked.get()).isTrue();
    }

    @Test
    void runsOfAPeriodicTaskNeverOverlap() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch runs = new CountDownLatch(200);
        timer.scheduleAtFixedRate(
                () -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    LockSupport.parkNanos(50_000);
                    running.decrementAndGet();
                    runs.countDown();
                },
                0,
                1,
                NANOSECONDS);
        Eventually.await(runs);
        assertThat(most).hasValue(1);
    }

    @Test
    void theResultOfAFinishedTaskIsNotKept() throws Exception {
        WeakReference<Object> result =
                new WeakReference<>(timer.submit(Object::new).get());
        Eventually.collected(result);
        assertThat(timer.pendingCount()).isZero();
    }

    @Test
    void anAlarmsTaskCanHearThatTheExecutorRefusedIt() throws InterruptedException {
        CountDownLatch refused = new CountDownLatch(1);
        class Task implements Runnable, Refusable {
            @Override
            public void run() {}

            @Override
            public void onRefused() {
                refused.countDown();
            }
        }
        try (HashedWheelTimer refusing = HashedWheelTimer.builder()
                .executor(task -> {
                    throw new RejectedExecutionException("full");
                })
                .errorHandler((task, failure) -> {})
                .build()) {
            refusing.newAlarm(new Task()).setAfter(0, SECONDS);
            assertThat(refused.await(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
            assertThat(TimerAccess.of(refusing).handsOff()).isTrue();
        }
    }
}
