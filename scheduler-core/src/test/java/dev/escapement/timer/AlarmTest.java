package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.Eventually;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlarmTest {
    private final List<Throwable> failures = new ArrayList<>();
    private final VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH, (task, failure) -> failures.add(failure));
    private final List<Long> runs = new ArrayList<>();
    private Runnable inside = () -> {};

    private final Alarm alarm = timer.newAlarm(() -> {
        runs.add(timer.nanoTime());
        inside.run();
    });

    private void advanceTo(long nanoTime) {
        timer.advanceTo(Instant.EPOCH.plusNanos(nanoTime));
    }

    @Property(seed = "6", tries = 200)
    void theLastCallWins(@ForAll long seed) {
        Random random = new Random(seed);
        VirtualTimer virtual = VirtualTimer.startingAt(Instant.EPOCH, (task, failure) -> failures.add(failure));
        long[] dueNs = new long[random.nextInt(1, 80)];
        Alarm[] alarms = new Alarm[dueNs.length];
        Arrays.fill(dueNs, -1);
        Runnable anyCall = () -> {
            int index = random.nextInt(alarms.length);
            assertThat(alarms[index].isSet()).isEqualTo(dueNs[index] >= 0);
            if (random.nextInt(4) == 0) {
                assertThat(alarms[index].cancel()).isEqualTo(dueNs[index] >= 0);
                dueNs[index] = -1;
            } else {
                dueNs[index] = virtual.nanoTime() + random.nextInt(1_000);
                alarms[index].setAt(dueNs[index]);
            }
        };
        Arrays.setAll(
                alarms,
                index -> virtual.newAlarm(() -> {
                    assertThat(virtual.nanoTime()).isEqualTo(dueNs[index]);
                    dueNs[index] = -1;
                    anyCall.run();
                }));
        for (int step = 0; step < 500; step++) {
            anyCall.run();
            if (random.nextInt(3) == 0) {
                virtual.advanceBy(Duration.ofNanos(random.nextInt(50)));
                assertThat(LongStream.of(dueNs)
                                .filter(time -> time >= 0 && time <= virtual.nanoTime())
                                .count())
                        .isZero();
            }
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void insideItsOwnTaskThereIsNothingToCancelUntilItIsSetAgain() {
        List<Boolean> cancelled = new ArrayList<>();
        inside = () -> {
            cancelled.add(alarm.cancel());
            alarm.setAfter(5, NANOSECONDS);
            cancelled.add(alarm.cancel());
        };
        alarm.setAt(10);
        advanceTo(100);
        assertThat(cancelled).containsExactly(false, true);
        assertThat(runs).containsExactly(10L);
    }

    @Test
    void extremeDeadlinesAreNowOrNever() {
        advanceTo(50);
        alarm.setAt(-7);
        advanceTo(60);
        alarm.setAfter(Long.MAX_VALUE, DAYS);
        advanceTo(70);
        alarm.setAt(timer.nanoTime() + Long.MAX_VALUE);
        advanceTo(1L << 62);
        assertThat(runs).containsExactly(50L);
        assertThat(alarm.cancel()).isTrue();
    }

    @Test
    void aFailureIsReportedAndTheAlarmCanBeSetAgain() {
        inside = () -> {
            throw new IllegalStateException("on purpose");
        };
        alarm.setAt(1);
        advanceTo(1);
        alarm.setAt(2);
        advanceTo(2);
        assertThat(failures).hasSize(2);
    }

    @Test
    void shutdownCancelsItAndRefusesIt() {
        alarm.setAt(10);
        assertThat(timer.shutdownNow()).isEmpty();
        assertThat(timer.isTerminated()).isTrue();
        assertThat(alarm.isSet()).isFalse();
        assertThat(alarm.cancel()).isFalse();
        assertThatThrownBy(() -> alarm.setAt(20)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void itIsOutsideMaxPendingAndIsLetGoWhenCancelled() {
        try (HashedWheelTimer real = HashedWheelTimer.builder().maxPending(1).build()) {
            Future<?> far = real.schedule(() -> {}, 1, HOURS);
            WeakReference<Alarm> dropped = new WeakReference<>(setAndCancel(real));
            CountDownLatch fired = new CountDownLatch(1);
            real.newAlarm(fired::countDown).setAfter(1, MILLISECONDS);
            Eventually.await(fired);
            Eventually.collected(dropped);
            assertThat(far.isDone()).isFalse();
        }
    }

    private static Alarm setAndCancel(TimerService timer) {
        Alarm alarm = timer.newAlarm(() -> {});
        alarm.setAfter(1, MINUTES);
        alarm.cancel();
        return alarm;
    }

    @Test
    void inAnExecutorsQueueItCanStillBeCancelledOrMoved() throws Exception {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        AtomicInteger count = new AtomicInteger();
        try (HashedWheelTimer real =
                HashedWheelTimer.builder().executor(queue::add).build()) {
            Alarm handed = real.newAlarm(count::incrementAndGet);
            handed.setAfter(0, SECONDS);
            Runnable first = queue.take();
            assertThat(handed.cancel()).isTrue();
            first.run();
            handed.setAfter(0, SECONDS);
            Runnable second = queue.take();
            handed.setAfter(1, HOURS);
            second.run();
            assertThat(count).hasValue(0);
            handed.setAfter(0, SECONDS);
            queue.take().run();
            handed.setAfter(0, SECONDS);
            queue.take();
        }
        assertThat(count).hasValue(1);
    }

    @Test
    void anExecutorsRefusalIsReported() throws Exception {
        BlockingQueue<Throwable> heard = new LinkedBlockingQueue<>();
        ExecutorService closed = Executors.newSingleThreadExecutor();
        closed.shutdown();
        try (HashedWheelTimer real = HashedWheelTimer.builder()
                .executor(closed)
                .errorHandler((task, failure) -> heard.add(failure))
                .build()) {
            Alarm refused = real.newAlarm(() -> {});
            refused.setAfter(0, SECONDS);
            assertThat(heard.take()).isInstanceOf(RejectedExecutionException.class);
            assertThat(refused.isSet()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shutdownNowInterruptsItAndWaitsForIt(boolean onPool) throws Exception {
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder();
        HashedWheelTimer real = (onPool ? builder.executor(task -> new Thread(task).start()) : builder).build();
        CountDownLatch started = new CountDownLatch(1);
        real.newAlarm(() -> {
                    started.countDown();
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                })
                .setAfter(0, SECONDS);
        started.await();
        real.shutdown();
        assertThat(real.isTerminated()).isFalse();
        real.shutdownNow();
        assertThat(real.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
    }
}
