package dev.escapement.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.BASIC_ISO_DATE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.escapement.calendar.HolidayFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.stream.IntStream;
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

/** Reads a holiday file the size of Japan's official list, and one ten times that, in a small heap. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "-Xmx64m")
@State(Scope.Thread)
public class HolidayFileBenchmark {
    @Param({"1000", "10000"})
    public int days;

    @Param({"table", "icalendar"})
    public String form = "";

    private byte[] file = {};

    @Setup
    public void write() {
        boolean table = form.equals("table");
        file = IntStream.range(0, days)
                .mapToObj(day -> LocalDate.of(1955, 1, 1).plusDays(9L * day))
                .map(date -> table
                        ? date + ",Founder's Day\n"
                        : "BEGIN:VEVENT\nUID:" + date + "\nDTSTART;VALUE=DATE:" + BASIC_ISO_DATE.format(date)
                                + "\nSUMMARY:Founder's Day\nEND:VEVENT\n")
                .collect(joining("", table ? "date,name\n" : "BEGIN:VCALENDAR\n", table ? "" : "END:VCALENDAR\n"))
                .getBytes(UTF_8);
    }

    @Benchmark
    public HolidayFile read() throws IOException {
        return HolidayFile.read(new ByteArrayInputStream(file), form);
    }
}
