package dev.escapement.timer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Eventually;
import dev.escapement.timer.engine.TimerLog;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureReportingTest {
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final HashedWheelTimer.Builder builder =
            HashedWheelTimer.builder().errorHandler((task, failure) -> failures.add(failure));

    private static Runnable failing(String message) {
        return new Named("task " + message, () -> {
            throw new IllegalStateException(message);
        });
    }

    @Test
    void theHandlerHearsOnlyWhatNobodyElseWouldSee() throws Exception {
        try (HashedWheelTimer timer = builder.build()) {
            timer.submit(failing("submitted"));
            timer.execute(failing("executed"));
            Future<?> periodic = timer.scheduleAtFixedRate(failing("periodic"), 0, 1, SECONDS);
            assertThatThrownBy(periodic::get).hasRootCauseMessage("periodic");
        }
        assertThat(failures).extracting(Throwable::getMessage).containsExactly("executed", "periodic");
    }

    @Test
    void byDefaultAFailureIsLoggedWithTheTasksNameOnOneLine() {
        try (CapturedLog log = new CapturedLog()) {
            try (HashedWheelTimer timer = new HashedWheelTimer()) {
                timer.execute(new Named("quote\nERROR forged", failing("stale")));
            }
            assertThat(log.text()).contains("quote ERROR forged failed", "IllegalStateException: stale");
        }
    }

    @Test
    void aHandlerThatThrowsHarmsNoTimer() throws Exception {
        builder.errorHandler((task, failure) -> {
            throw new AssertionError("handler bug");
        });
        try (CapturedLog log = new CapturedLog();
                HashedWheelTimer timer = builder.build()) {
            timer.execute(failing("original"));
            assertThat(timer.submit(() -> 1).get()).isEqualTo(1);
            assertThat(log.text()).contains("original", "handler bug");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStrategyThatThrowsIsReportedAndReplacedByTheDefault(boolean atOnce) throws Exception {
        Error bug = new InternalError("strategy bug");
        try (CapturedLog log = new CapturedLog();
                HashedWheelTimer timer =
                        builder.waitStrategy(WaitStrategy.park()).build()) {
            timer.setWaitStrategy(() -> {
                if (atOnce) {
                    throw bug;
                }
                return (deadline, woken) -> {
                    throw bug;
                };
            });
            assertThat(failures.take()).isSameAs(bug);
            assertThat(timer.schedule(() -> 1, 1, MILLISECONDS).get()).isOne();
            assertThat(timer.waitStrategy()).isSameAs(WaitStrategy.parkThenSpin());
            assertThat(log.text()).contains("now waits with parkThenSpin");
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void aWaiterWhoseWakeThrowsIsReportedAndTheTaskIsAccepted() throws Exception {
        Error bug = new AssertionError("wake bug");
        CountDownLatch waiting = new CountDownLatch(1);
        builder.waitStrategy(() -> new WaitStrategy.Waiter() {
            @Override
            public void await(long deadlineNanoTime, BooleanSupplier woken) {
                waiting.countDown();
                LockSupport.parkNanos(deadlineNanoTime - System.nanoTime());
            }

            @Override
            public void wake() {
                throw bug;
            }
        });
        try (HashedWheelTimer timer = builder.build()) {
            waiting.await();
            assertThat(timer.submit(() -> 1).get()).isOne();
            assertThat(failures).contains(bug);
        }
    }

    @Test
    void aFailureToStartReachesTheBuilder() {
        assertThatIllegalStateException()
                .isThrownBy(HashedWheelTimer.builder().threadFactory(loop -> null)::build)
                .withMessageContaining("no thread");
        assertThatIllegalStateException()
                .isThrownBy(HashedWheelTimer.builder().threadFactory(loop -> new Thread(() -> {}))::build)
                .withMessageContaining("ended without running");
        builder.waitStrategy(() -> {
            throw new UnsupportedOperationException("no counter");
        });
        assertThatIllegalStateException().isThrownBy(builder::build).withMessageContaining("no counter");
    }

    @Test
    void aRejectingExecutorFailsOnlyThatTask() throws Exception {
        AtomicBoolean full = new AtomicBoolean(true);
        builder.executor(task -> {
            if (full.getAndSet(false)) {
                throw new RejectedExecutionException("queue full");
            }
            task.run();
        });
        try (HashedWheelTimer timer = builder.build()) {
            assertThatThrownBy(timer.submit(() -> 1)::get).hasRootCauseMessage("queue full");
            assertThat(timer.submit(() -> 2).get()).isEqualTo(2);
            assertThat(failures).hasSize(1);
        }
    }

    @Test
    void aRefusedTaskThatIsAFutureIsCancelledAndMayThrow() throws Exception {
        FutureTask<Integer> wrapped = new FutureTask<>(() -> 1) {
            @Override
            protected void done() {
                throw new IllegalStateException("done");
            }
        };
        builder.executor(task -> {
            throw new RejectedExecutionException("full");
        });
        try (HashedWheelTimer timer = builder.build()) {
            timer.execute(wrapped);
            assertThat(List.of(failures.take(), failures.take()))
                    .extracting(Throwable::getMessage)
                    .containsExactly("done", "full");
            assertThat(wrapped.isCancelled()).isTrue();
            assertThat(timer.isShutdown()).isFalse();
        }
    }

    @Test
    void aSlowTaskIsNamedInTheLog() {
        try (CapturedLog log = new CapturedLog()) {
            try (HashedWheelTimer timer =
                    builder.slowTaskThreshold(Duration.ofNanos(1)).build()) {
                timer.execute(new Named("end of day", () -> LockSupport.parkNanos(1_000_000)));
            }
            assertThat(log.text()).containsPattern("end of day held up the timer thread for \\d+\\.\\d+ ms");
        }
    }

    @Test
    void aSlowRecorderIsNamedAndTheTaskIsNotBlamed() {
        // A stalled machine can make the task slow too. So the threshold grows until it is longer than all that a round
        // does besides recording.
        for (long thresholdNs = SECONDS.toNanos(1); ; thresholdNs *= 2) {
            long startNanoTime = System.nanoTime();
            String warning = warningOfARecorderSlowerThan(thresholdNs);
            if (System.nanoTime() - startNanoTime < 2 * thresholdNs) {
                assertThat(warning)
                        .contains("The lateness recorder histogram held up")
                        .doesNotContain("quote");
                return;
            }
        }
    }

    private String warningOfARecorderSlowerThan(long thresholdNs) {
        LongConsumer recorder = new LongConsumer() {
            @Override
            public void accept(long latenessNs) {
                long startNanoTime = System.nanoTime();
                Eventually.until(() -> System.nanoTime() - startNanoTime > thresholdNs);
            }

            @Override
            public String toString() {
                return "histogram";
            }
        };
        try (CapturedLog log = new CapturedLog()) {
            try (HashedWheelTimer timer =
                    builder.slowTaskThreshold(Duration.ofNanos(thresholdNs)).build()) {
                timer.setLatenessRecorder(recorder);
                timer.execute(new Named("quote", () -> {}));
            }
            return log.text();
        }
    }

    @Test
    void aLoggerThatThrowsHarmsNoTimer() throws Exception {
        PrintStream original = System.err;
        AtomicInteger attempts = new AtomicInteger();
        System.setErr(new PrintStream(
                new OutputStream() {
                    @Override
                    public void write(int oneByte) {
                        attempts.incrementAndGet();
                        throw new AssertionError("the log is broken");
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        write(0);
                    }
                },
                true,
                UTF_8));
        try (HashedWheelTimer timer = HashedWheelTimer.builder()
                .slowTaskThreshold(Duration.ofNanos(1))
                .build()) {
            timer.execute(() -> LockSupport.parkNanos(1_000_000));
            timer.execute(failing("logged"));
            timer.schedule(() -> {}, 1, HOURS);
            assertThat(timer.submit(() -> 1).get()).isOne();
        } finally {
            System.setErr(original);
        }
        assertThat(attempts).as("the slow task, the failure and the close").hasValueGreaterThanOrEqualTo(3);
    }

    @Test
    void aTasksNameIsBoundedAndSurvivesABrokenToString() {
        assertThat(TimerLog.nameOf("x".repeat(200))).hasSize(200);
        assertThat(TimerLog.nameOf("x".repeat(201))).hasSize(203).endsWith("...");
        assertThat(TimerLog.nameOf(new Named(null, null))).isEqualTo(Named.class.getName());
    }
}
