package dev.escapement.host;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import dev.escapement.timer.WaitStrategy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf("dev.escapement.host.TscWaitStrategy#isSupported")
class TscWaitStrategyTest {
    @Test
    void theLoopIsNeverEarlyWhateverItsCounterAndClockDo(@TempDir Path directory) {
        String program = directory.resolve("spin_test").toString();
        Forked.run(List.of(
                        "gcc",
                        "-std=c11",
                        "-O2",
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-o",
                        program,
                        "src/test/c/spin_test.c"))
                .success();
        assertThat(Forked.run(List.of(program)).success())
                .contains("passed: the counter steps back", "passed: NTP slews");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.001, 1, 1_000})
    void aWrongCalibrationNeverEndsAWaitEarly(double ticksPerNs) {
        long deadlineNanoTime = System.nanoTime() + 1_000_000;
        new TscWaiter(ticksPerNs).await(deadlineNanoTime, () -> false);
        assertThat(System.nanoTime() - deadlineNanoTime).isNotNegative();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWakeUpOrAnInterruptEndsALongWaitThatACollectionDoesNotWaitFor(boolean interrupt) throws Exception {
        WaitStrategy.Waiter waiter = TscWaitStrategy.create().newWaiter();
        CountDownLatch waiting = new CountDownLatch(1);
        long deadlineNanoTime = System.nanoTime() + SECONDS.toNanos(Eventually.LIMIT_SECONDS);
        Thread thread = new Thread(() -> waiter.await(deadlineNanoTime, () -> {
            waiting.countDown();
            return false;
        }));
        thread.start();
        waiting.await();
        System.gc();
        if (interrupt) {
            thread.interrupt();
        } else {
            waiter.wake();
        }
        thread.join();
        assertThat(System.nanoTime() - deadlineNanoTime).isNegative();
    }

    @Test
    void theCounterKeepsTimeWithTheKernel() throws InterruptedException {
        CounterClock clock = CounterClock.get();
        long outerStart = System.nanoTime();
        long start = clock.startTicks();
        Thread.sleep(20);
        long elapsedNs = clock.toNanos(clock.endTicks() - start);
        // NTP may slew the kernel's clock by a tenth.
        assertThat(elapsedNs).isBetween(17_000_000L, (System.nanoTime() - outerStart) * 115 / 100);
        assertThat(clock.toNanos(clock.frequencyHz())).isBetween(999_999_900L, 1_000_000_100L);
    }
}
