package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverloadTest {
    @Test
    void runningOutOfMemoryLeavesNoFutureHangingAndNoneEarly() {
        assertThat(Forked.java(List.of("-Xmx48m", "-XX:+UseSerialGC"), Exhaustion.class)
                        .success())
                .contains("all completed");
    }

    /** Fills the heap with timers in no order, so that the timer's thread runs out too, when it must sort them. */
    static final class Exhaustion {
        private static byte[] reserve = new byte[8 << 20];

        private Exhaustion() {}

        private static void release(CountDownLatch latch, long thenWaitNs) {
            latch.countDown();
            LockSupport.parkNanos(thenWaitNs);
        }

        public static void main(String[] arguments) throws Exception {
            AtomicInteger early = new AtomicInteger();
            Future<?>[] futures = new Future<?>[1_500_000];
            int count = 0;
            try (HashedWheelTimer timer = HashedWheelTimer.builder()
                    .errorHandler((task, failure) -> {})
                    .slowTaskThreshold(Duration.ofDays(1))
                    .build()) {
                SplittableRandom random = new SplittableRandom(1);
                CountDownLatch blocked = new CountDownLatch(1);
                timer.submit(() -> blocked.await(1, HOURS));
                // Linking a call takes memory, so the two that the handler makes are made here first.
                release(new CountDownLatch(1), 1);
                try {
                    for (; count < futures.length; count++) {
                        long dueNanoTime = System.nanoTime() + random.nextLong(1_000_000_000);
                        futures[count] = timer.scheduleAt(
                                () -> early.addAndGet(System.nanoTime() < dueNanoTime ? 1 : 0), dueNanoTime);
                    }
                } catch (OutOfMemoryError expected) {
                    release(blocked, 1_500_000_000);
                }
                if (reserve.length > 0) {
                    reserve = null;
                }
                for (int i = 0; i < count; i++) {
                    Future<?> future = futures[i];
                    futures[i] = null;
                    while (!future.isDone()) {
                        Thread.sleep(1);
                    }
                }
                System.out.println(
                        count < futures.length && early.get() == 0 && !timer.isShutdown()
                                ? "all completed"
                                : count + " " + early + " " + timer);
            }
        }
    }

    @Test
    void producersThatOutrunTheThreadStarveNoTimer() throws Exception {
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            CountDownLatch ticks = new CountDownLatch(20);
            timer.scheduleWithFixedDelay(ticks::countDown, 1, 1, MILLISECONDS);
            List<Thread> producers = Stream.generate(() -> new Thread(() -> {
                        while (ticks.getCount() > 0 && !timer.isShutdown()) {
                            timer.schedule(() -> {}, 1, HOURS).cancel(false);
                        }
                    }))
                    .limit(4)
                    .toList();
            producers.forEach(Thread::start);
            Eventually.await(ticks);
            for (Thread producer : producers) {
                producer.join();
            }
            assertThat(timer.pendingCount()).isEqualTo(1);
        }
    }

    @Test
    void withNoDriverAtAllTheInboxKeepsNoMoreThanItsBound() {
        PolledTimer timer = new PolledTimer();
        WeakReference<Future<?>> oldest = new WeakReference<>(timer.schedule(() -> {}, 1, HOURS));
        oldest.get().cancel(false);
        for (int i = 0; i < Intake.MAX_UNANSWERED_BATCHES * Admission.BATCH; i++) {
            timer.schedule(() -> {}, 1, HOURS).cancel(false);
        }
        Eventually.collected(oldest);
        assertThat(timer.pendingCount()).isZero();
    }
}
