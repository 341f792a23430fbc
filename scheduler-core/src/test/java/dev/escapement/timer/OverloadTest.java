package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void aTimerRunsOnThroughAHeapThatAnotherThreadFillsAgainAndAgain() {
        assertThat(Forked.java(List.of("-Xmx32m", "-XX:+UseSerialGC"), FullHeap.class)
                        .success())
                .contains("runs on");
    }

    static final class FullHeap {
        private static final AtomicLong TICKS = new AtomicLong();
        private static Object[] hoard;

        private FullHeap() {}

        private static void fill() {
            for (int size = 1 << 16; size > 0; size >>= 1) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = hoard;
                        hoard = more;
                    }
                } catch (OutOfMemoryError full) {
                    // A smaller piece may still fit.
                }
            }
        }

        public static void main(String[] arguments) throws Exception {
            LockSupport.parkNanos(1);
            try (HashedWheelTimer timer = new HashedWheelTimer()) {
                timer.scheduleAtFixedRate(TICKS::incrementAndGet, 60, 60, MILLISECONDS);
                for (int round = 0; round < 8; round++) {
                    fill();
                    LockSupport.parkNanos(500_000_000);
                    hoard = null;
                }
                long ticks = TICKS.get();
                while (TICKS.get() < ticks + 2 && !timer.isShutdown()) {
                    Thread.sleep(1);
                }
                System.out.println(timer.submit(() -> "runs on").get());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xint", "-Xmixed"})
    void aStackThatOverflowsInsideAnyCallLeavesATimerThatRunsAndTerminates(String mode) {
        assertThat(Forked.java(List.of("-Xss256k", mode), Overflow.class).success())
                .contains("terminated 13");
    }

    static final class Overflow {
        private Overflow() {}

        /** Makes the call at each depth on the way back from an overflow, so that it fails at each of its steps. */
        @SuppressWarnings("InfiniteRecursion")
        private static void atEveryDepth(Runnable call, int[] successesLeft) {
            try {
                atEveryDepth(call, successesLeft);
            } catch (StackOverflowError overflow) {
                // The bottom, or a call below that failed.
            }
            if (successesLeft[0] > 0) {
                call.run();
                successesLeft[0]--;
            }
        }

        private static Runnable call(HashedWheelTimer timer, Alarm alarm, int kind) {
            Runnable nothing = () -> {};
            Iterator<? extends Future<?>> futures = Stream.generate(() -> timer.schedule(nothing, 1, HOURS))
                    .limit(2_000)
                    .toList()
                    .iterator();
            return switch (kind) {
                case 0 -> () -> timer.schedule(nothing, 0, HOURS);
                case 1 -> () -> timer.schedule(nothing, 1, HOURS);
                case 2 -> () -> futures.next().cancel(true);
                case 3 -> () -> timer.scheduleAtFixedRate(nothing, 0, 1, HOURS);
                case 4 -> () -> alarm.setAfter(0, HOURS);
                default ->
                    () -> {
                        alarm.setAfter(1, HOURS);
                        alarm.cancel();
                    };
            };
        }

        public static void main(String[] arguments) throws Exception {
            int terminated = 0;
            for (int round = 0; round < 12; round++) {
                HashedWheelTimer timer = new HashedWheelTimer();
                Semaphore rung = new Semaphore(0);
                Alarm alarm = timer.newAlarm(rung::release);
                Runnable call = call(timer, alarm, round / 2);
                call.run();
                Runnable overflowing = () -> atEveryDepth(call, new int[] {20});
                if (round % 2 == 0) {
                    timer.submit(overflowing).get();
                } else {
                    overflowing.run();
                }
                alarm.cancel();
                timer.submit(rung::drainPermits).get();
                alarm.setAfter(0, HOURS);
                rung.acquire();
                timer.close();
                terminated += timer.isTerminated() && timer.pendingCount() == 0 ? 1 : 0;
            }
            HashedWheelTimer shutDown = new HashedWheelTimer();
            Future<?> last = shutDown.schedule(() -> {}, 1, HOURS);
            shutDown.shutdown();
            atEveryDepth(() -> last.cancel(false), new int[] {1});
            System.out.println("terminated " + (terminated + (shutDown.isTerminated() ? 1 : 0)));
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
        for (int i = 0; i < 128 * 1_024; i++) {
            timer.schedule(() -> {}, 1, HOURS).cancel(false);
        }
        Eventually.collected(oldest);
        assertThat(timer.pendingCount()).isZero();
    }
}
