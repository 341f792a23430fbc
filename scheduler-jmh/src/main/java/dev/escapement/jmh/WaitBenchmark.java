package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.host.TscWaitStrategy;
import dev.escapement.lab.ClockSource;
import dev.escapement.timer.WaitStrategy;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Three ways to spin. Each wait is 1,000 ns on average and starts at the reading that ended the last, so the score less
 * 1,000 is the mean overshoot as the next reading of the clock sees it.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsPrepend = "--enable-native-access=ALL-UNNAMED")
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class WaitBenchmark {
    public enum Loop {
        JAVA,
        JNI_CALL_PER_ITERATION,
        WHOLE_LOOP_IN_C
    }

    @Param
    public Loop loop;

    private final SplittableRandom random = new SplittableRandom(1);
    private WaitStrategy.Waiter waiter;
    private long nowNanoTime;

    @Setup
    public void choose() {
        waiter = switch (loop) {
            case JAVA -> WaitStrategy.busySpin().newWaiter();
            case WHOLE_LOOP_IN_C -> TscWaitStrategy.create().newWaiter();
            case JNI_CALL_PER_ITERATION -> {
                LongSupplier clock = ClockSource.CLOCK_MONOTONIC.open();
                yield (deadlineNanoTime, woken) -> {
                    long leftNs;
                    do {
                        leftNs = deadlineNanoTime - clock.getAsLong();
                    } while (leftNs > 0 && !woken.getAsBoolean());
                };
            }
        };
    }

    @Setup(Level.Iteration)
    public void begin() {
        nowNanoTime = System.nanoTime();
    }

    @Benchmark
    public long waitOneMicrosecond() {
        // Varied, so that the deadline falls at every phase of the loop.
        waiter.await(nowNanoTime + random.nextInt(500, 1_501), () -> false);
        nowNanoTime = System.nanoTime();
        return nowNanoTime;
    }
}
