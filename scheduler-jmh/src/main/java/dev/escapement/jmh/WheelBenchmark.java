package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.timer.DeadlineWheel;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.agrona.DeadlineTimerWheel;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The single-threaded wheels: cancel the oldest timer and schedule another, 30 to 60 seconds ahead. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class WheelBenchmark {
    @Param({"1000", "1000000"})
    public int pending;

    private final SplittableRandom random = new SplittableRandom(1);
    private final DeadlineWheel ours = new DeadlineWheel();
    private DeadlineTimerWheel agrona;
    private long[] ourIds;
    private long[] agronaIds;
    private int oldest;

    @Setup
    public void fill() {
        // The deadlines cover half of its spokes, at about one timer each, so it neither scans far nor grows.
        int spokes = Integer.highestOneBit(pending) * 4;
        agrona = new DeadlineTimerWheel(NANOSECONDS, 0, (1L << 36) / spokes, spokes, 16);
        ours.reserve(pending);
        ourIds = LongStream.range(0, pending)
                .map(number -> ours.schedule(Pending.nextDelayNs(random), number))
                .toArray();
        agronaIds = LongStream.range(0, pending)
                .map(number -> agrona.scheduleTimer(Pending.nextDelayNs(random)))
                .toArray();
        // A long-lived wheel is in the old generation, where storing a reference costs the most.
        System.gc();
    }

    @Benchmark
    public void escapement() {
        int index = next();
        ours.cancel(ourIds[index]);
        ourIds[index] = ours.schedule(Pending.nextDelayNs(random), index);
    }

    @Benchmark
    public void agrona() {
        int index = next();
        agrona.cancelTimer(agronaIds[index]);
        agronaIds[index] = agrona.scheduleTimer(Pending.nextDelayNs(random));
    }

    private int next() {
        oldest = oldest + 1 == pending ? 0 : oldest + 1;
        return oldest;
    }
}
