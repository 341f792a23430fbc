package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.peers.BenchmarkTask;
import dev.escapement.peers.TimerAdapter;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The parts of a timer's life, each in batches on top of timers that stay pending. A batch ends only when the timer's
 * thread has caught up. With {@code -t N}, N producers share the timer.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@OperationsPerInvocation(LifecycleBenchmark.BATCH)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
public class LifecycleBenchmark {
    static final int BATCH = 100_000;

    @State(Scope.Benchmark)
    public static class Background {
        @Setup
        public void fill(TimerState shared) throws InterruptedException {
            SplittableRandom random = new SplittableRandom(1);
            for (int i = 0; i < shared.pending; i++) {
                shared.timer.schedule(BenchmarkTask.NOTHING, HOURS.toNanos(1) + Pending.nextDelayNs(random));
            }
            shared.timer.settle();
        }
    }

    public abstract static class Batch {
        private final Object[] handles = new Object[BATCH];
        private final SplittableRandom random = new SplittableRandom(2);

        final void schedule(TimerAdapter timer) throws InterruptedException {
            for (int i = 0; i < BATCH; i++) {
                handles[i] = timer.schedule(BenchmarkTask.NOTHING, Pending.nextDelayNs(random));
            }
            timer.settle();
        }

        final void cancel(TimerAdapter timer) throws InterruptedException {
            for (Object handle : handles) {
                timer.cancel(handle);
            }
            timer.settle();
        }
    }

    @State(Scope.Thread)
    public static class Unscheduled extends Batch {
        @TearDown(Level.Invocation)
        public void after(TimerState shared) throws InterruptedException {
            cancel(shared.timer);
        }
    }

    @State(Scope.Thread)
    public static class Scheduled extends Batch {
        @Setup(Level.Invocation)
        public void before(TimerState shared) throws InterruptedException {
            schedule(shared.timer);
        }
    }

    @Benchmark
    public void schedule(TimerState shared, Background unused, Unscheduled batch) throws InterruptedException {
        batch.schedule(shared.timer);
    }

    @Benchmark
    public void cancel(TimerState shared, Background unused, Scheduled batch) throws InterruptedException {
        batch.cancel(shared.timer);
    }

    /** From scheduling, 1 ms ahead, until all have run. */
    @Benchmark
    public void expire(TimerState shared, Background unused) throws InterruptedException {
        CountDownLatch unfired = new CountDownLatch(BATCH);
        BenchmarkTask task = BenchmarkTask.of(unfired::countDown);
        for (int i = 0; i < BATCH; i++) {
            shared.timer.schedule(task, 1_000_000);
        }
        unfired.await();
    }
}
