package dev.escapement.calendar;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table or a list of dates: titles, then perhaps a header, then rows that must each have a date. */
final class CsvFormat {
    private static final Pattern FORMULA = Pattern.compile("'*[=+@-]");

    private final Source source;
    private final HolidayReader options;

    private record Dated(Row row, int column, DateText date) {}

    CsvFormat(Source source, HolidayReader options) {
        this.source = source;
        this.options = options;
    }

    static void write(List<SpecialDay> days, Writer out) throws IOException {
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        try {
            csv.writeRecord("date", "kind", "open", "close", "name");
            for (SpecialDay day : days) {
                csv.writeRecord(
                        day.date().toString(),
                        day.kind().toString(),
                        day.open().map(LocalTime::toString).orElse(""),
                        day.close().map(LocalTime::toString).orElse(""),
                        FORMULA.matcher(day.name()).lookingAt() ? "'" + day.name() : day.name());
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        csv.flush();
    }

    static String unguard(String name) {
        return name.startsWith("'") && FORMULA.matcher(name).lookingAt() ? name.substring(1) : name;
    }

    void readInto(SpecialDays days) throws HolidayFileException {
        List<Row> rows = Rows.of(source);
        int start = firstDataRow(rows);
        Row header = start == 0 ? null : rows.get(start - 1);
        Columns columns = header == null ? Columns.NONE : Columns.of(header, options.dateColumn);
        if (options.dateColumn != null && columns.date() < 0) {
            throw source.error(
                    "it has no column headed \"" + options.dateColumn + "\". Correct the dateColumn(...) option");
        }
        if (columns.date() < 0 && header != null && header.cells().size() == 1) {
            // A title, and not a header.
            columns = Columns.NONE;
        }
        List<Dated> dated = new ArrayList<>();
        for (Row row : rows.subList(start, rows.size())) {
            // Files that were joined repeat their header.
            if (header == null || !row.cells().equals(header.cells())) {
                dated.add(findDate(row, columns));
            }
        }
        DateOrder order = options.order != null ? options.order : decideOrder(dated);
        for (Dated each : dated) {
            add(each, columns, order, days);
        }
    }

    private int firstDataRow(List<Row> rows) throws HolidayFileException {
        int start = 0;
        while (start < rows.size() && rows.get(start).dates().isEmpty()) {
            Row title = rows.get(start++);
            if (title.cells().stream().anyMatch(DateText::isAttempt)) {
                throw noDate(title);
            }
            if (Columns.of(title, options.dateColumn).date() >= 0
                    && title.cells().size() > 1) {
                return start;
            }
            if (String.join("", title.cells()).replaceAll("\\D", "").length() > 4) {
                source.warn("line " + title.line() + " has numbers but no date, and is taken for a title");
            }
        }
        // A title may have a date of its own, such as that of the export. A header right below shows it for a title.
        for (int below = start + 1; below < Math.min(rows.size(), start + 4); below++) {
            Row row = rows.get(below);
            int dateColumn =
                    row.dates().isEmpty() ? Columns.of(row, options.dateColumn).date() : -1;
            if (dateColumn >= 0
                    && rows.subList(start, below).stream()
                            .noneMatch(above -> above.pureDateColumns().contains(dateColumn))) {
                source.warn("the date on line " + rows.get(start).line()
                        + " is above the header, and is taken for part of a title");
                return below + 1;
            }
        }
        return start;
    }

    private Dated findDate(Row row, Columns columns) throws HolidayFileException {
        List<Integer> pure = row.pureDateColumns().stream()
                .filter(column -> column != columns.name() || columns.date() < 0)
                .toList();
        if (options.dateColumn == null
                && pure.stream().map(row.dates()::get).distinct().count() > 1) {
            throw source.error(
                    row.line(),
                    "it has more than one date. Put each on a line of its own, or choose a column with the dateColumn(...) option");
        }
        boolean byHeader = options.dateColumn != null
                || (columns.date() >= 0 && DateText.weekdayIn(row.cell(columns.date())) == null);
        int column = byHeader
                ? columns.date()
                : !pure.isEmpty()
                        ? pure.get(0)
                        : row.dates().isEmpty() ? -1 : row.dates().firstKey();
        DateText date = row.dates().get(column);
        if (date == null) {
            throw noDate(row);
        }
        for (int other = 0; other < row.cells().size() && pure.size() == 1; other++) {
            DayOfWeek weekday = DateText.weekdayIn(row.cell(other));
            date = weekday == null || other == columns.name() ? date : date.on(weekday);
        }
        if (date.dayFirst() == null && date.monthFirst() == null) {
            throw source.error(
                    row.line(), "there is no such date, or it does not fall on that day of the week. Correct it");
        }
        if (date.shortYear()) {
            source.warn(
                    "two-digit years are read as the last part of a date, from 2000 to 2099; four digits leave no doubt");
        }
        return new Dated(row, column, date);
    }

    private HolidayFileException noDate(Row row) {
        return source.error(
                row.line(),
                "no date can be read here. Write it as 2026-12-25, or begin the line with # to make it a comment");
    }

    private DateOrder decideOrder(List<Dated> rows) throws HolidayFileException {
        Optional<Dated> telling = rows.stream()
                .filter(row -> row.date.dayFirst() == null || row.date.monthFirst() == null)
                .findFirst();
        if (telling.isPresent()) {
            return telling.get().date.dayFirst() == null ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
        }
        for (Dated row : rows) {
            if (!Objects.equals(row.date.dayFirst(), row.date.monthFirst())) {
                throw source.error(
                        row.row.line(),
                        "this could be " + row.date.dayFirst() + " or " + row.date.monthFirst()
                                + ", and no row of the file says which. Set the dayFirst() or monthFirst() option");
            }
        }
        return DateOrder.DAY_FIRST;
    }

    private void add(Dated dated, Columns columns, DateOrder order, SpecialDays days) throws HolidayFileException {
        LocalDate date = dated.date.read(order);
        if (date == null) {
            throw source.error(
                    dated.row.line(),
                    "the file's dates are read with the " + (order == DateOrder.DAY_FIRST ? "day" : "month")
                            + " first, and this one cannot be. Write them all the same way");
        }
        try {
            RowDetails details = RowDetails.of(source, dated.row, columns, dated.column, dated.date.rest());
            if (options.nameFilter.test(details.name())) {
                days.add(details.on(date));
            }
        } catch (IllegalArgumentException e) {
            throw source.error(dated.row.line(), e.getMessage());
        }
    }
}
