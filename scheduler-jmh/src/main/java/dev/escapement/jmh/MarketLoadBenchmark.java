package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import java.util.List;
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

/** The first request for a market in a fresh JVM, after three small ones have loaded the classes of its kinds of rule. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(5)
@State(Scope.Thread)
public class MarketLoadBenchmark {
    @Param({"XNYS", "XTKS", "CMES", "XSHG"})
    public String id = "";

    @Setup
    public void loadClasses() {
        List.of("XSTO", "JPTO", "CME-FX").forEach(Calendars::business);
    }

    @Benchmark
    public ExchangeCalendar firstRequest() {
        return Calendars.exchange(id);
    }
}
