package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * An order time-out's life: cancel the oldest timer and schedule another. Each batch waits for the timer's thread to
 * catch up, so its work is counted. With {@code -t N}, N producers share the timer and the pending count.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
public class ChurnBenchmark {
    private static final int BATCH = 1 << 19;

    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init")
    public static class Producer {
        Pending own;

        @Setup
        public void fill(TimerState shared, BenchmarkParams run) throws InterruptedException {
            own = new Pending(shared.timer, Math.max(1, shared.pending / run.getThreads()));
            shared.timer.settle();
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void cancelAndSchedule(TimerState shared, Producer producer) throws InterruptedException {
        producer.own.replaceOldest(BATCH);
        shared.timer.settle();
    }
}
