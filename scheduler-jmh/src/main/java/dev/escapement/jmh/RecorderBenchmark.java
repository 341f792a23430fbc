package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.peers.BenchmarkTask;
import dev.escapement.timer.Alarm;
import dev.escapement.timer.PolledTimer;
import org.HdrHistogram.Histogram;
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

/** What the lateness recorder adds to a firing. One thread sets an alarm and polls it, on a clock that costs nothing. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@State(Scope.Thread)
public class RecorderBenchmark {
    @Param({"false", "true"})
    public boolean recording;

    private long nowNs;
    private final PolledTimer timer = PolledTimer.builder().clock(() -> nowNs).build();
    private final Alarm alarm = timer.newAlarm(BenchmarkTask.NOTHING);

    @Setup
    public void start() {
        if (recording) {
            timer.setLatenessRecorder(new Histogram(1_000_000_000, 3)::recordValue);
        }
    }

    @Benchmark
    public int fire() {
        alarm.setAt(nowNs);
        nowNs += 100;
        return timer.poll(1);
    }
}
