package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.schedule.Schedule;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import dev.escapement.timer.VirtualTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.function.BiConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** Schedules on virtual time, where all the time taken is the library's own. */
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC"})
public class ReplayBenchmark {
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
    private static final int RUNS = 1_000_000;

    private static long replay(int schedules, Duration length, BiConsumer<Schedule<Void>, Integer> when) {
        VirtualTimer timer = VirtualTimer.startingAt(START);
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
        long[] runs = new long[1];
        for (int i = 0; i < schedules; i++) {
            Schedule<Void> schedule = scheduler.scheduleWithRun(run -> runs[0]++);
            when.accept(schedule, i);
            schedule.start();
        }
        timer.advanceBy(length);
        return runs[0];
    }

    private static long manySchedules(int count) {
        return replay(
                count,
                Duration.ofDays(1),
                (schedule, index) -> schedule.at(LocalTime.ofSecondOfDay(index * 7_919L % 86_400), NEW_YORK));
    }

    @Benchmark
    @OutputTimeUnit(MILLISECONDS)
    public long thirtyYearsDaily() {
        return replay(1, Duration.ofDays(10_958), (schedule, index) -> schedule.at(LocalTime.of(17, 0), NEW_YORK));
    }

    @Benchmark
    @OutputTimeUnit(NANOSECONDS)
    @OperationsPerInvocation(RUNS)
    public long oneRunOfEverySecond() {
        return replay(
                1,
                Duration.ofSeconds(RUNS),
                (schedule, index) ->
                        schedule.repeatIndefinitely(Duration.ofSeconds(1)).aligned());
    }

    @Benchmark
    @OutputTimeUnit(NANOSECONDS)
    @OperationsPerInvocation(1_000)
    public long startAndRunOneOfAThousand() {
        return manySchedules(1_000);
    }

    @Benchmark
    @OutputTimeUnit(NANOSECONDS)
    @OperationsPerInvocation(100_000)
    public long startAndRunOneOfAHundredThousand() {
        return manySchedules(100_000);
    }

    @Benchmark
    @OutputTimeUnit(NANOSECONDS)
    @OperationsPerInvocation(1_000_000)
    @Fork(
            value = 1,
            jvmArgsPrepend = {"-Xms4g", "-Xmx4g", "-XX:+UseG1GC"})
    public long startAndRunOneOfAMillion() {
        return manySchedules(1_000_000);
    }
}
