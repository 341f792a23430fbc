package dev.escapement.timer;

import static dev.escapement.testing.Eventually.await;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import dev.escapement.timer.internal.TimerAccess;
import dev.escapement.timer.internal.TimerListener;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShutdownTest {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private final CountDownLatch started = new CountDownLatch(1);

    @AfterEach
    void stopPool() {
        pool.shutdownNow();
    }

    private HashedWheelTimer newTimer(boolean onPool) {
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder();
        return (onPool ? builder.executor(pool) : builder).build();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeRunsWhatIsDueAndCancelsTheRest(boolean onPool) throws Exception {
        HashedWheelTimer timer = newTimer(onPool);
        Future<?> far = timer.schedule(() -> {}, 1, DAYS);
        timer.execute(() -> Eventually.until(far::isDone));
        Future<String> due = timer.submit(() -> "ran");
        try (CapturedLog log = new CapturedLog()) {
            timer.close();
            assertThat(log.text()).contains("cancelled 1 task(s)");
        }
        assertThat(timer.isTerminated()).isTrue();
        assertThat(due.get(0, SECONDS)).isEqualTo("ran");
        assertThat(far.isCancelled()).isTrue();
        assertThat(pool.isShutdown()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeFromInsideATaskDoesNotDeadlock(boolean onPool) throws Exception {
        HashedWheelTimer timer = newTimer(onPool);
        timer.schedule(() -> {}, 1, DAYS);
        timer.submit(timer::close).get();
        assertThat(timer.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptedCloseStopsTheTasksAndKeepsTheFlag(boolean onPool) {
        HashedWheelTimer timer = newTimer(onPool);
        Future<?> stuck = timer.submit(() -> {
            started.countDown();
            return new CountDownLatch(1).await(1, HOURS);
        });
        await(started);
        Thread.currentThread().interrupt();
        timer.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(stuck::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void closeFromTheErrorHandlerOnAOneThreadExecutorReturns() throws Exception {
        ExecutorService single = Executors.newSingleThreadExecutor();
        CompletableFuture<HashedWheelTimer> built = new CompletableFuture<>();
        try (CapturedLog log = new CapturedLog();
                HashedWheelTimer timer = HashedWheelTimer.builder()
                        .executor(single)
                        .errorHandler((task, failure) -> built.join().close())
                        .build()) {
            timer.execute(() -> {
                throw new IllegalStateException("on purpose");
            });
            Future<String> queued = timer.submit(() -> "ran");
            built.complete(timer);
            assertThat(queued.get()).isEqualTo("ran");
            assertThat(timer.isShutdown()).isTrue();
            assertThat(log.text()).doesNotContain("close()");
        } finally {
            single.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeFromTheLatenessRecorderReturns(boolean onPool) throws Exception {
        HashedWheelTimer timer = newTimer(onPool);
        timer.setLatenessRecorder(latenessNs -> timer.close());
        timer.execute(() -> {});
        assertThat(timer.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"own thread", "executor"})
    void aShutdownHookMayCloseATimerWhoseTaskCalledExit(String where) {
        Forked forked = Forked.java(List.of(), Exit.class, where);
        assertThat(forked.output()).contains("closed");
        assertThat(forked.exitCode()).isEqualTo(7);
    }

    static final class Exit {
        private Exit() {}

        public static void main(String[] arguments) {
            HashedWheelTimer.Builder builder = HashedWheelTimer.builder();
            if (arguments[0].equals("executor")) {
                builder.executor(Executors.newSingleThreadExecutor());
            }
            HashedWheelTimer timer = builder.build();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                timer.close();
                System.out.println("closed");
            }));
            timer.execute(() -> {
                timer.execute(() -> {});
                System.exit(7);
            });
        }
    }

    @Test
    void aListenerMayCloseTheTimerDuringShutdownNow() {
        HashedWheelTimer timer = newTimer(false);
        TimerAccess.of(timer).listeners().add(new TimerListener() {
            @Override
            public void onShutdown() {
                timer.close();
            }
        });
        timer.submit(() -> {
            started.countDown();
            return new CountDownLatch(1).await(1, HOURS);
        });
        await(started);
        timer.shutdownNow();
        assertThat(timer.isTerminated()).isTrue();
    }

    @Test
    void anInterruptedAlarmMayCloseItsTimer() throws Exception {
        HashedWheelTimer timer = newTimer(true);
        timer.newAlarm(() -> {
                    started.countDown();
                    while (!Thread.interrupted()) {
                        LockSupport.park();
                    }
                    timer.close();
                })
                .setAfter(0, SECONDS);
        await(started);
        timer.shutdownNow();
        assertThat(timer.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
    }

    @Test
    void closeEndsTheThread() throws Exception {
        Thread thread;
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            thread = timer.submit(Thread::currentThread).get();
            assertThat(thread.getName()).startsWith("escapement-timer-");
            assertThat(thread.isDaemon()).isFalse();
        }
        assertThat(thread.isAlive()).isFalse();
    }

    @Test
    void shutdownNowReturnsTasksThatWaitInTheExecutorsQueue() throws Exception {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        AtomicInteger runs = new AtomicInteger();
        HashedWheelTimer timer = HashedWheelTimer.builder().executor(queue::add).build();
        Object future = timer.submit(runs::incrementAndGet);
        Runnable handedOff = queue.take();
        assertThat(List.<Object>copyOf(timer.shutdownNow())).containsExactly(future);
        handedOff.run();
        timer.close();
        assertThat(runs).hasValue(0);
        assertThat(((Future<?>) future).isDone()).isFalse();
        ((Runnable) future).run();
        assertThat(((Future<?>) future).isCancelled()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    @Tag("slow")
    void aTaskThatRacesAShutdownIsRejectedOrHasExactlyOneFate(boolean now, boolean onPool) throws Exception {
        for (int round = 0; round < 100; round++) {
            HashedWheelTimer timer = newTimer(onPool);
            AtomicInteger runs = new AtomicInteger();
            AtomicInteger accepted = new AtomicInteger();
            Thread producer = new Thread(() -> {
                try {
                    for (int i = 0; i < 100_000; i++) {
                        timer.schedule(runs::incrementAndGet, i % 3, MICROSECONDS);
                        accepted.incrementAndGet();
                    }
                } catch (RejectedExecutionException expected) {
                    // The shutdown has won.
                }
            });
            producer.start();
            Eventually.until(() -> accepted.get() > 0);
            int returned = now ? timer.shutdownNow().size() : 0;
            timer.shutdown();
            producer.join();
            assertThat(timer.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS))
                    .isTrue();
            assertThat(runs.get() + returned).isEqualTo(accepted.get());
        }
    }
}
