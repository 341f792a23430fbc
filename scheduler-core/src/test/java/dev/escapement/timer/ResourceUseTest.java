package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

class ResourceUseTest {
    @Test
    void maxPendingRejectsByNameUntilThereIsRoom() throws Exception {
        try (HashedWheelTimer timer = HashedWheelTimer.builder().maxPending(2).build()) {
            timer.scheduleAtFixedRate(() -> {}, 0, 1, MILLISECONDS);
            Future<?> far = timer.schedule(() -> {}, 1, HOURS);
            assertThatThrownBy(() -> timer.execute(() -> {}))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("maxPending(2)");
            far.cancel(false);
            assertThat(timer.submit(timer::pendingCount).get()).isEqualTo(1);
        }
    }

    @Test
    void aTaskAtTheLimitCanScheduleItsSuccessor() throws Exception {
        try (HashedWheelTimer timer = HashedWheelTimer.builder().maxPending(1).build()) {
            assertThat(timer.submit(() -> timer.submit(() -> "successor")).get().get())
                    .isEqualTo("successor");
        }
    }

    @Test
    void badBuilderValuesFailAtOnce() {
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.maxPending(0))
                .withMessageContaining("was 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.slowTaskThreshold(Duration.ZERO))
                .withMessageContaining("PT0S");
        assertThatNullPointerException()
                .isThrownBy(() -> builder.executor(null))
                .withMessage("executor");
    }

    @Test
    void anIdleThreadDoesNotWakeEvenAfterAStrayInterrupt() throws Exception {
        BlockingQueue<Long> waitsNs = new LinkedBlockingQueue<>();
        AtomicInteger interruptedWaits = new AtomicInteger();
        WaitStrategy watching = () -> (deadlineNanoTime, woken) -> {
            interruptedWaits.addAndGet(Thread.currentThread().isInterrupted() ? 1 : 0);
            waitsNs.add(deadlineNanoTime - System.nanoTime());
            LockSupport.parkNanos(deadlineNanoTime - System.nanoTime());
        };
        try (HashedWheelTimer timer =
                HashedWheelTimer.builder().waitStrategy(watching).build()) {
            timer.schedule(() -> {}, 2, HOURS);
            timer.submit(() -> {
                        waitsNs.clear();
                        Thread.currentThread().interrupt();
                    })
                    .get();
            assertThat(waitsNs.take()).as("the very next wait").isGreaterThan(HOURS.toNanos(1));
            assertThat(interruptedWaits).hasValue(0);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatWasCancelledKeepsNoTaskAliveEvenIfItIsNextAndTheThreadSleeps(boolean alarm) throws Exception {
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            WeakReference<Runnable> task = setAndCancel(timer, alarm);
            Eventually.collected(task);
            assertThat(timer.pendingCount()).isZero();
        }
    }

    private static WeakReference<Runnable> setAndCancel(HashedWheelTimer timer, boolean withAlarm) throws Exception {
        Runnable task = new AtomicInteger()::incrementAndGet;
        Alarm alarm = timer.newAlarm(task);
        Future<?> future = withAlarm ? timer.submit(() -> alarm.setAfter(1, HOURS)) : timer.schedule(task, 1, HOURS);
        Thread thread = timer.submit(Thread::currentThread).get();
        Eventually.until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        assertThat(withAlarm ? alarm.cancel() : future.cancel(false)).isTrue();
        return new WeakReference<>(task);
    }

    @Test
    void thousandsOfLargeAlarmsThatAreCancelledAndDroppedFitASmallHeap() {
        assertThat(Forked.java(List.of("-Xmx128m"), LargeAlarms.class).success())
                .contains("cancelled 3000");
    }

    static final class LargeAlarms {
        private LargeAlarms() {}

        public static void main(String[] arguments) {
            int cancelled = 0;
            try (HashedWheelTimer timer = new HashedWheelTimer()) {
                for (int i = 0; i < 3_000; i++) {
                    byte[] held = new byte[256 << 10];
                    Alarm alarm = timer.newAlarm(() -> held[0]++);
                    alarm.setAfter(30, SECONDS);
                    cancelled += alarm.cancel() ? 1 : 0;
                }
            }
            System.out.println("cancelled " + cancelled);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle", "blocked"})
    void millionsOfCancelledTimersFitASmallHeap(String thread) {
        assertThat(Forked.java(List.of("-Xmx64m"), Churn.class, thread).success())
                .contains("pending 0");
    }

    static final class Churn {
        private Churn() {}

        public static void main(String[] arguments) {
            try (HashedWheelTimer timer = new HashedWheelTimer()) {
                Semaphore release = new Semaphore(arguments[0].equals("blocked") ? 0 : 1);
                CountDownLatch started = new CountDownLatch(1);
                timer.execute(() -> {
                    started.countDown();
                    release.acquireUninterruptibly();
                });
                Eventually.await(started);
                Queue<Future<?>> live = new ArrayDeque<>();
                for (int i = 0; i < 6_000_000; i++) {
                    live.add(timer.schedule(() -> {}, 1, HOURS));
                    if (live.size() > 50_000) {
                        live.remove().cancel(false);
                    }
                }
                live.forEach(future -> future.cancel(false));
                System.out.println("pending " + timer.pendingCount());
                release.release();
            }
        }
    }

    @Test
    void aLoaderWhoseTasksHaveRunCanBeCollectedWhileTheTimerLives() throws Exception {
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            Eventually.collected(useFromThrowawayLoader(timer));
            assertThat(timer.isShutdown()).isFalse();
        }
    }

    @Test
    void aLoaderThatHeldTheLibraryItselfCanBeCollected() throws Exception {
        WeakReference<ClassLoader> loader = useFromThrowawayLoader(null);
        Eventually.collected(loader);
        assertThat(loader.get()).isNull();
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> useFromThrowawayLoader(ScheduledExecutorService shared) throws Exception {
        URL[] path = Stream.of(Plugin.class, HashedWheelTimer.class, Logger.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object plugin =
                    loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
            ((Consumer<ScheduledExecutorService>) plugin).accept(shared);
            return new WeakReference<>(loader);
        }
    }

    public static final class Plugin implements Consumer<ScheduledExecutorService> {
        @Override
        public void accept(ScheduledExecutorService shared) {
            try (HashedWheelTimer own = new HashedWheelTimer()) {
                ScheduledExecutorService timer = shared == null ? own : shared;
                timer.scheduleAtFixedRate(() -> {}, 0, 1, HOURS).cancel(false);
                timer.schedule(() -> this, 1, MILLISECONDS).get();
            } catch (InterruptedException | ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
