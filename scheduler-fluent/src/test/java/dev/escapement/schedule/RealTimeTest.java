package dev.escapement.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Eventually;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.TimerService;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RealTimeTest {
    static Stream<ScheduledExecutorService> executors() {
        return Stream.<Supplier<ScheduledExecutorService>>of(
                        HashedWheelTimer::new,
                        () -> new ScheduledThreadPoolExecutor(2),
                        Executors::newSingleThreadScheduledExecutor)
                .map(Supplier::get);
    }

    private ScheduledExecutorService executor;

    private Scheduler schedulerOn(ScheduledExecutorService given) {
        executor = given;
        return new ScheduledExecutorServiceScheduler(given);
    }

    @AfterEach
    void stop() {
        executor.shutdownNow();
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void fiveTimesEveryFiftyMilliseconds(ScheduledExecutorService given) throws Exception {
        CountDownLatch latch = new CountDownLatch(5);
        long before = System.nanoTime();
        ScheduleHandle<Void> handle = schedulerOn(given)
                .schedule(latch::countDown)
                .repeat(ofMillis(50), 5)
                .start();
        latch.await();
        assertThat(System.nanoTime() - before).isGreaterThanOrEqualTo(200_000_000);
        assertThat(handle.completion().get().reason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
        assertThat(handle.runCount()).isEqualTo(5);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void alignedRunsAreNeverEarlyAndNeverOverlap(ScheduledExecutorService given) throws Exception {
        Queue<String> faults = new ConcurrentLinkedQueue<>();
        AtomicBoolean running = new AtomicBoolean();
        schedulerOn(given)
                .scheduleWithRun(run -> {
                    if (Instant.now().isBefore(run.scheduledTime()) || running.getAndSet(true)) {
                        faults.add(run.toString());
                    }
                    LockSupport.parkNanos(run.number() % 3 * 700_000);
                    running.set(false);
                })
                .repeat(ofMillis(1), 50)
                .aligned()
                .start()
                .completion()
                .get();
        assertThat(faults).isEmpty();
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void anEndBeforeTheFirstRunMeansNoRun(ScheduledExecutorService given) {
        ScheduleHandle<Void> handle = schedulerOn(given)
                .schedule(() -> {})
                .delay(Duration.ofSeconds(10))
                .repeatIndefinitely(Duration.ofSeconds(10))
                .until(Instant.now().plusSeconds(5))
                .start();
        assertThat(handle.completion()).isCompleted();
        assertThat(handle.runCount()).isZero();
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void aStepOfTheWallClockIsNoticed(ScheduledExecutorService given) throws Exception {
        executor = given;
        SteppedClock clock = new SteppedClock(Clock.systemUTC());
        ScheduleHandle<Void> handle = new ScheduledExecutorServiceScheduler(given, clock)
                .schedule(() -> {})
                .at(clock.instant().plus(ofHours(1)))
                .start();
        clock.step(ofHours(1));
        handle.completion().get();
        assertThat(handle.runCount()).isEqualTo(1);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void shutdownEndsTheSchedulesAndLetsTheExecutorTerminate(ScheduledExecutorService given) throws Exception {
        Scheduler scheduler = schedulerOn(given);
        ScheduleHandle<Void> handle =
                scheduler.schedule(() -> {}).at(Instant.now().plus(ofHours(1))).start();
        given.shutdown();
        assertThat(handle.completion().get().reason()).isEqualTo(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN);
        assertThat(given.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
        assertThatThrownBy(scheduler.schedule(() -> {})::start).isInstanceOf(RejectedExecutionException.class);
        assertThat(scheduler.liveSchedules()).isEmpty();
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("executors")
    void shutdownNowEndsTheSchedules(ScheduledExecutorService given) throws Exception {
        ScheduleHandle<Void> handle =
                schedulerOn(given).schedule(() -> {}).delay(ofHours(1)).start();
        given.shutdownNow();
        assertThat(handle.completion().get().reason()).isEqualTo(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN);
    }

    @Test
    void cancellingAfterAShutdownLetsAJdkExecutorTerminate() throws Exception {
        Scheduler scheduler = schedulerOn(Executors.newSingleThreadScheduledExecutor());
        ScheduleHandle<Void> handle =
                scheduler.schedule(() -> {}).delay(ofHours(1)).start();
        assertThat(handle.isDone()).isFalse();
        executor.shutdown();
        scheduler.cancelAll();
        assertThat(executor.awaitTermination(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
        Eventually.until(handle::isDone);
    }

    @Test
    void theCallersClassLoaderIsNotKept() {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        Scheduler scheduler = schedulerOn(new ScheduledThreadPoolExecutor(1));
        ((ThreadPoolExecutor) executor).prestartAllCoreThreads();
        Thread.currentThread().setContextClassLoader(new ClassLoader() {});
        WeakReference<ClassLoader> loader =
                new WeakReference<>(Thread.currentThread().getContextClassLoader());
        scheduler.schedule(() -> {}).delay(ofHours(1)).start();
        Thread.currentThread().setContextClassLoader(own);
        Eventually.collected(loader);
        assertThat(scheduler.liveSchedules()).hasSize(1);
    }

    @Test
    void aRunThatTheTimersExecutorRefusesIsSkippedAndTheScheduleGoesOn() throws Exception {
        AtomicBoolean full = new AtomicBoolean(true);
        Replay record = new Replay(Instant.EPOCH);
        Executor flaky = task -> {
            if (full.getAndSet(false)) {
                throw new RejectedExecutionException("full");
            }
            task.run();
        };
        ScheduleHandle<Void> handle = schedulerOn(
                        HashedWheelTimer.builder().executor(flaky).build())
                .schedule(() -> {})
                .repeat(ofMillis(1), 1)
                .withExecutionListener(record)
                .start();
        handle.completion().get();
        assertThat(handle.runCount()).isEqualTo(1);
        assertThat(record.skips).extracting(Skip::reason).contains(Skip.Reason.REJECTED);
    }

    @Test
    void aHeartbeatThatTheTimersExecutorRefusesIsStartedAgain() throws Exception {
        SteppedClock clock = new SteppedClock(Clock.systemUTC());
        AtomicBoolean full = new AtomicBoolean(true);
        executor = HashedWheelTimer.builder()
                .executor(task -> {
                    if (full.getAndSet(false)) {
                        clock.step(ofHours(1));
                        throw new RejectedExecutionException("full");
                    }
                    task.run();
                })
                .build();
        try (CapturedLog log = new CapturedLog()) {
            ScheduleHandle<Void> handle = new ScheduledExecutorServiceScheduler(executor, clock)
                    .schedule(() -> {})
                    .at(clock.instant().plus(ofHours(1)))
                    .start();
            handle.completion().get();
            assertThat(handle.runCount()).isOne();
            assertThat(log.text()).contains("the scheduler's wall-clock check failed");
        }
        Eventually.until(() -> ((TimerService) executor).pendingCount() == 0);
    }

    @Test
    void aShutdownLongAfterTheStartIsNoticedToo() throws Exception {
        AtomicInteger polls = new AtomicInteger();
        ScheduleHandle<Void> handle = schedulerOn(new ScheduledThreadPoolExecutor(1) {
                    @Override
                    public boolean isShutdown() {
                        return Thread.currentThread().getName().equals("escapement-shutdown-watch")
                                ? polls.incrementAndGet() > 1
                                : super.isShutdown();
                    }
                })
                .schedule(() -> {})
                .delay(ofHours(1))
                .start();
        assertThat(handle.completion().get().reason()).isEqualTo(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN);
    }

    @Test
    void aFrequentScheduleLeavesNoDistantWakeUpsInAJdkExecutor() {
        ScheduledThreadPoolExecutor jdk = new ScheduledThreadPoolExecutor(1);
        Scheduler scheduler = schedulerOn(jdk);
        scheduler.schedule(() -> {}).delay(Duration.ofDays(30)).start();
        scheduler
                .schedule(() -> {})
                .repeat(ofMillis(1), 100)
                .start()
                .completion()
                .join();
        assertThat(jdk.getQueue()).allMatch(task -> ((ScheduledFuture<?>) task).getDelay(SECONDS) < 3_600);
    }

    @Test
    void aShutdownIsNoticedThoughTheExecutorOnceFailedToSay() throws Exception {
        AtomicBoolean fails = new AtomicBoolean(true);
        ScheduleHandle<Void> handle = schedulerOn(new ScheduledThreadPoolExecutor(1) {
                    @Override
                    public boolean isShutdown() {
                        if (fails.getAndSet(false)) {
                            throw new IllegalStateException("not now");
                        }
                        return super.isShutdown();
                    }
                })
                .schedule(() -> {})
                .delay(ofHours(1))
                .start();
        executor.shutdownNow();
        assertThat(handle.completion().get().reason()).isEqualTo(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN);
    }

    @Test
    void aHandOffThatBlocksHoldsUpNoOtherSchedule() throws Exception {
        Scheduler scheduler = schedulerOn(new ScheduledThreadPoolExecutor(2));
        CompletableFuture<Void> blocked = new CompletableFuture<>();
        CompletableFuture<Void> room = new CompletableFuture<>();
        scheduler
                .schedule(() -> {})
                .withExecutor(task -> {
                    blocked.complete(null);
                    room.join();
                })
                .start();
        blocked.get();
        assertThat(scheduler
                        .schedule(() -> room.complete(null))
                        .start()
                        .completion()
                        .get()
                        .handle()
                        .runCount())
                .isOne();
    }

    @Test
    void aTaskThatBlocksWhileTheTimerIsFullHoldsUpNoOtherSchedule() throws Exception {
        HashedWheelTimer timer = HashedWheelTimer.builder()
                .maxPending(4)
                .executor(task -> new Thread(task).start())
                .build();
        Scheduler scheduler = schedulerOn(timer);
        AtomicBoolean full = new AtomicBoolean();
        CountDownLatch blocked = new CountDownLatch(1);
        CountDownLatch others = new CountDownLatch(5);
        scheduler
                .scheduleWithRun(run -> {
                    if (full.get()) {
                        blocked.countDown();
                        others.await();
                    }
                })
                .repeatIndefinitely(ofMillis(7))
                .start();
        scheduler
                .schedule(() -> {
                    if (blocked.getCount() == 0) {
                        others.countDown();
                    }
                })
                .repeatIndefinitely(ofMillis(5))
                .start();
        for (int taken = 0; taken < 4; ) {
            try {
                timer.schedule(() -> {}, 1, HOURS);
                taken++;
            } catch (RejectedExecutionException untilAWakeUpHasFired) {
                Thread.onSpinWait();
            }
        }
        full.set(true);
        assertThat(others.await(Eventually.LIMIT_SECONDS, SECONDS)).isTrue();
    }
}
