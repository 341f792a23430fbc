package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.lab.ClockSource;
import java.util.function.LongSupplier;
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

/** What each clock costs to read, and how long it takes to show a new value. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 2, time = 500, timeUnit = MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = MILLISECONDS)
@Fork(value = 1, jvmArgsPrepend = "--enable-native-access=ALL-UNNAMED")
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class ClockBenchmark {
    @Param
    public ClockSource clock;

    private LongSupplier reader;
    private long last;

    @Setup
    public void open() {
        reader = clock.open();
    }

    @Benchmark
    public long cost() {
        return reader.getAsLong();
    }

    @Benchmark
    public long granularity() {
        long now;
        do {
            now = reader.getAsLong();
        } while (now == last);
        last = now;
        return now;
    }
}
