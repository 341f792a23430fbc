package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.CapturedLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class FailureReportingTest {
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final HashedWheelTimer.Builder builder =
            HashedWheelTimer.builder().errorHandler((task, failure) -> failures.add(failure));

    private record Named(String name, Runnable body) implements Runnable {
        @Override
        public void run() {
            body.run();
        }

        @Override
        public String toString() {
            return name;
        }
    }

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

    @Test
    void whenTheThreadDiesPendingFuturesFail() throws Exception {
        Error death = new InternalError("strategy bug");
        try (HashedWheelTimer timer = builder.build()) {
            Future<?> once = timer.schedule(() -> {}, 1, HOURS);
            Future<?> periodic = timer.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
            timer.setWaitStrategy(() -> (deadline, woken) -> {
                throw death;
            });
            assertThatThrownBy(once::get).cause().isSameAs(death);
            assertThatThrownBy(periodic::get).cause().isSameAs(death);
            assertThat(failures.take()).isSameAs(death);
            assertThat(timer.isTerminated()).isTrue();
            assertThatThrownBy(() -> timer.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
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
    void slowTaskWarningsAreRateLimitedAndCounted() {
        List<String> warnings = new ArrayList<>();
        SlowTaskReporter reporter = new SlowTaskReporter(1_000_000, warnings::add);
        reporter.ran("quick", 500, 1_000_500);
        reporter.ran("first", 500_000, 3_000_000);
        reporter.ran("second", 0, 3_000_000);
        reporter.ran("third", 0, 4_000_000);
        reporter.ran("fourth", 9_003_000_000L, 10_003_000_000L);
        assertThat(warnings).hasSize(2);
        assertThat(warnings.get(0)).startsWith("first held up the timer thread for 2.500 ms.");
        assertThat(warnings.get(1)).contains("fourth", "1000.000 ms", "and 2 more");
    }

    @Test
    void aTasksNameIsBoundedAndSurvivesABrokenToString() {
        assertThat(TimerLog.nameOf("x".repeat(200))).hasSize(200);
        assertThat(TimerLog.nameOf("x".repeat(201))).hasSize(203).endsWith("...");
        assertThat(TimerLog.nameOf(new Named(null, null))).isEqualTo(Named.class.getName());
    }
}
