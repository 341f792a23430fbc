package dev.escapement.calendar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a {@link HolidayFile} with options. Not thread-safe. */
public final class HolidayReader {
    private static final Logger LOG = LoggerFactory.getLogger("dev.escapement.calendar");

    @Nullable
    Charset charset;

    @Nullable
    DateOrder order;

    @Nullable
    String dateColumn;

    @Nullable
    DateRange range;

    Predicate<String> nameFilter = name -> true;

    HolidayReader() {}

    /**
     * Sets the encoding of a file that has no byte-order mark.
     *
     * @param charset by default UTF-8 or UTF-16
     * @return this reader
     */
    public HolidayReader charset(Charset charset) {
        this.charset = requireNonNull(charset, "charset");
        return this;
    }

    /** {@return this reader, which now reads 03/04/2026 as 3 April} */
    public HolidayReader dayFirst() {
        order = DateOrder.DAY_FIRST;
        return this;
    }

    /** {@return this reader, which now reads 03/04/2026 as 4 March} */
    public HolidayReader monthFirst() {
        order = DateOrder.MONTH_FIRST;
        return this;
    }

    /**
     * Chooses among several columns of dates.
     *
     * @param header the column's heading, in any case
     * @return this reader
     */
    public HolidayReader dateColumn(String header) {
        dateColumn = requireNonNull(header, "header");
        return this;
    }

    /**
     * Says which days the file answers for. Rows outside them are left out, with a warning.
     *
     * @param first included
     * @param last included
     * @return this reader
     * @throws IllegalArgumentException if they are out of order
     */
    public HolidayReader covering(LocalDate first, LocalDate last) {
        range = new DateRange(first, last);
        return this;
    }

    /**
     * Keeps only some events or rows, as for a feed that mixes markets.
     *
     * @param filter tests an event's summary, or a row's name
     * @return this reader
     */
    public HolidayReader onlyNamed(Predicate<String> filter) {
        nameFilter = requireNonNull(filter, "filter");
        return this;
    }

    /**
     * Reads a file.
     *
     * @param path the file
     * @return its days
     * @throws IOException if it cannot be opened, or understood
     */
    public HolidayFile read(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new HolidayFileException(path + " is a directory. Name a file in it.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return read(in, path.toString());
        }
    }

    /**
     * Reads a class-path resource.
     *
     * @param owner the class that finds it, as with {@link Class#getResourceAsStream}
     * @param name the resource
     * @return its days
     * @throws IOException if it cannot be found, or understood
     */
    public HolidayFile readResource(Class<?> owner, String name) throws IOException {
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                throw new NoSuchFileException(
                        name,
                        null,
                        "no such resource for " + owner.getName()
                                + ". Begin with / for the root of the class path; in a module, open its package.");
            }
            return read(in, name);
        }
    }

    /**
     * Reads a stream, and leaves it open.
     *
     * @param in the content
     * @param name what errors call it
     * @return its days
     * @throws IOException if it cannot be read, or understood
     */
    public HolidayFile read(InputStream in, String name) throws IOException {
        Source source = Source.decode(in, name, charset);
        SpecialDays found = new SpecialDays();
        if (source.isICalendar()) {
            requireIcal4j(source);
            new ICalendarFormat(source, this).readInto(found);
        } else {
            new CsvFormat(source, this).readInto(found);
        }
        if (range == null && found.byDate.isEmpty()) {
            throw source.error(
                    "it has no dates that can be read. Write one on each line, such as 2026-12-25; if there are truly no holidays, give the range with covering(...)");
        }
        DateRange covered =
                range != null ? range : DateRange.wholeYears(found.byDate.firstKey(), found.byDate.lastKey());
        List<SpecialDay> days = found.byDate.values().stream()
                .filter(day -> covered.contains(day.date()))
                .toList();
        if (days.size() < found.byDate.size()) {
            source.warn((found.byDate.size() - days.size()) + " date(s) outside " + covered + " are left out");
        }
        if (range == null) {
            warnOfEmptyYears(source, covered, days);
        }
        source.warnings.forEach(LOG::warn);
        return new HolidayFile(days, covered, source.warnings);
    }

    /** One mistyped year would otherwise stretch the range over years that seem to have no holidays. */
    private static void warnOfEmptyYears(Source source, DateRange covered, List<SpecialDay> days) {
        long years = covered.last().getYear() - covered.first().getYear() + 1L;
        long empty = years
                - days.stream().map(day -> day.date().getYear()).distinct().count();
        if (empty > 0) {
            source.warn("it spans " + covered + ", but " + empty
                    + " of those years have no row. Check the years, or give the range with covering(...)");
        }
    }

    private static void requireIcal4j(Source source) throws HolidayFileException {
        try {
            Class.forName("net.fortuna.ical4j.data.CalendarParserImpl", false, HolidayReader.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            throw source.error(
                    "reading iCalendar needs ical4j. Add the dependency org.mnode.ical4j:ical4j:4.4.0, and on the module path require ical4j.core");
        }
    }
}
