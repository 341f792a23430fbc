package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.peers.BenchmarkTask;
import dev.escapement.timer.Alarm;
import dev.escapement.timer.HashedWheelTimer;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Moving an alarm, to compare with {@link ChurnBenchmark}. Each batch waits for the timer's thread to catch up. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@OperationsPerInvocation(AlarmBenchmark.BATCH)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
@State(Scope.Thread)
public class AlarmBenchmark {
    static final int BATCH = 1_000 * 1_024;

    private final HashedWheelTimer timer = new HashedWheelTimer();
    private final Alarm[] alarms = Stream.generate(() -> timer.newAlarm(BenchmarkTask.NOTHING))
            .limit(1_000)
            .toArray(Alarm[]::new);
    private final SplittableRandom random = new SplittableRandom(1);

    @TearDown
    public void stop() {
        timer.close();
    }

    /** The same deadlines as the churn, from a time that the caller has, as a duty cycle does. */
    @Benchmark
    public Object moveAt() throws Exception {
        for (int round = 0; round < BATCH / alarms.length; round++) {
            long nowNanoTime = System.nanoTime();
            for (Alarm alarm : alarms) {
                alarm.setAt(nowNanoTime + Pending.nextDelayNs(random));
            }
        }
        return timer.submit(BenchmarkTask.NOTHING).get();
    }

    /** The same, reading the clock for each. */
    @Benchmark
    public Object moveAfter() throws Exception {
        for (int round = 0; round < BATCH / alarms.length; round++) {
            for (Alarm alarm : alarms) {
                alarm.setAfter(Pending.nextDelayNs(random), NANOSECONDS);
            }
        }
        return timer.submit(BenchmarkTask.NOTHING).get();
    }
}
