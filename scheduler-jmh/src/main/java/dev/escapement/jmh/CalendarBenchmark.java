package dev.escapement.jmh;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.opengamma.strata.basics.date.HolidayCalendar;
import com.opengamma.strata.basics.date.HolidayCalendars;
import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.LiveExchangeCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Lookups at random over twenty years of New York's exchange. Strata has no counterpart of {@code isOpen}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@OperationsPerInvocation(CalendarBenchmark.COUNT)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@State(Scope.Thread)
public class CalendarBenchmark {
    static final int COUNT = 4_096;

    private final ExchangeCalendar ours = Calendars.exchange("XNYS");
    private final ExchangeCalendar window = ours.window(Duration.ofMinutes(5), Duration.ofMinutes(-10));
    private final ExchangeCalendar overlap = ours.overlap(Calendars.exchange("XLON"));
    private final ExchangeCalendar liveWindow =
            LiveExchangeCalendar.of(ours).window(Duration.ofMinutes(5), Duration.ofMinutes(-10));
    private final HolidayCalendar strata = HolidayCalendars.of("NYSE");
    private final Instant[] instants = new SplittableRandom(1)
            .longs(COUNT, 1_420_070_400, 2_051_222_400)
            .mapToObj(Instant::ofEpochSecond)
            .toArray(Instant[]::new);
    private final LocalDate[] dates = Stream.of(instants)
            .map(instant -> LocalDate.ofInstant(instant, ZoneOffset.UTC))
            .toArray(LocalDate[]::new);

    @Benchmark
    public void isBusinessDay(Blackhole sink) {
        for (LocalDate date : dates) {
            sink.consume(ours.isBusinessDay(date));
        }
    }

    @Benchmark
    public void isBusinessDayStrata(Blackhole sink) {
        for (LocalDate date : dates) {
            sink.consume(strata.isBusinessDay(date));
        }
    }

    @Benchmark
    public void isOpen(Blackhole sink) {
        for (Instant instant : instants) {
            sink.consume(ours.isOpen(instant));
        }
    }

    @Benchmark
    public void isOpenOnWindow(Blackhole sink) {
        for (Instant instant : instants) {
            sink.consume(window.isOpen(instant));
        }
    }

    @Benchmark
    public void isOpenOnOverlap(Blackhole sink) {
        for (Instant instant : instants) {
            sink.consume(overlap.isOpen(instant));
        }
    }

    @Benchmark
    public void isOpenOnLiveWindow(Blackhole sink) {
        for (Instant instant : instants) {
            sink.consume(liveWindow.isOpen(instant));
        }
    }

    @Benchmark
    public void isBusinessDayOnWindow(Blackhole sink) {
        for (LocalDate date : dates) {
            sink.consume(window.isBusinessDay(date));
        }
    }

    @Benchmark
    public void isBusinessDayOnOverlap(Blackhole sink) {
        for (LocalDate date : dates) {
            sink.consume(overlap.isBusinessDay(date));
        }
    }

    @Benchmark
    public void isBusinessDayOnLiveWindow(Blackhole sink) {
        for (LocalDate date : dates) {
            sink.consume(liveWindow.isBusinessDay(date));
        }
    }
}
