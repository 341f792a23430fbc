package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.peers.BenchmarkTask;
import dev.escapement.timer.Alarm;
import dev.escapement.timer.PolledTimer;
import java.time.Duration;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What a late listener adds to a punctual firing. One thread sets an alarm and polls it, on the system's clock. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(3)
@State(Scope.Thread)
public class LateListenerBenchmark {
    @Param({"false", "true"})
    public boolean listening;

    private final PolledTimer timer = new PolledTimer();
    private final Alarm alarm = timer.newAlarm(BenchmarkTask.NOTHING);

    @Setup
    public void start() {
        if (listening) {
            timer.setLateListener(Duration.ofMillis(100), late -> {});
        }
    }

    @TearDown
    public void stop() {
        timer.close();
    }

    @Benchmark
    public int fire() {
        alarm.setAfter(0, NANOSECONDS);
        return timer.poll(1);
    }
}
