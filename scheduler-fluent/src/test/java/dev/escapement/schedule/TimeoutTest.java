package dev.escapement.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.escapement.timer.HashedWheelTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TimeoutTest implements ExecutionListener {
    private final Replay replay = new Replay("2026-06-01T12:00:00Z");
    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final Semaphore entered = new Semaphore(0);

    @AfterEach
    void stop() {
        pool.shutdownNow();
    }

    @Override
    public void onFailure(Run run, Throwable failure) {
        failures.add(failure);
    }

    private ScheduleHandle<Void> start(RunTask first) throws InterruptedException {
        ScheduleHandle<Void> handle = replay.scheduler
                .scheduleWithRun(run -> {
                    entered.release();
                    if (run.attempt() == 1) {
                        first.run(run);
                    }
                })
                .timeout(ofMinutes(20))
                .retry(1, ofSeconds(1))
                .withExecutor(pool)
                .withExecutionListener(this)
                .start();
        replay.timer.advanceBy(Duration.ZERO);
        entered.acquire();
        return handle;
    }

    private void assertRetrySucceeds(ScheduleHandle<Void> handle) throws Exception {
        assertThat(pool.submit(Thread::interrupted).get()).isFalse();
        replay.timer.advanceBy(ofSeconds(1));
        handle.completion().join();
        assertThat(entered.availablePermits()).isOne();
        assertThat(handle.lastFailure()).isEmpty();
        assertThat(handle.runningSince()).isEmpty();
        assertThat(failures).isEmpty();
    }

    @Test
    void theRunIsInterruptedFailsAndIsRetried() throws Exception {
        ScheduleHandle<Void> handle = start(run -> new CountDownLatch(1).await());
        replay.timer.advanceBy(ofMinutes(19));
        assertThat(handle.runningSince()).contains(Instant.parse("2026-06-01T12:00:00Z"));
        replay.timer.advanceBy(ofMinutes(1));
        assertThat(failures.take())
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("20 minutes")
                .hasCauseInstanceOf(InterruptedException.class);
        assertRetrySucceeds(handle);
    }

    @Test
    void aRunThatIgnoresTheInterruptIsReportedOnceAndNeverOverlapped() throws Exception {
        Semaphore release = new Semaphore(0);
        ScheduleHandle<Void> handle = start(run -> release.acquireUninterruptibly());
        replay.timer.advanceBy(ofHours(1));
        assertThat(failures.remove())
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("ignored the interrupt");
        assertThat(handle.runningSince()).isPresent();
        assertThat(entered.availablePermits()).isZero();
        release.release();
        assertRetrySucceeds(handle);
    }

    @Test
    void itNeedsAnotherThread() {
        try (HashedWheelTimer sharing =
                HashedWheelTimer.builder().executor(pool).build()) {
            assertThatIllegalStateException()
                    .isThrownBy(new ScheduledExecutorServiceScheduler(sharing)
                            .schedule(() -> {})
                            .timeout(ofSeconds(1))
                            .withExecutor(pool)::start);
        }
        assertThatIllegalStateException()
                .isThrownBy(replay.schedule().timeout(ofSeconds(1))::start)
                .withMessageContaining("withExecutor");
        assertThatIllegalStateException()
                .isThrownBy(replay.schedule().timeout(ofSeconds(1)).withExecutor(replay.timer)::start);
    }
}
