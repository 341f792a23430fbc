package dev.escapement.calendar;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a file into rows, with the separator that sets the most dates apart. */
final class Rows {
    private static final int SAMPLE_ROWS = 100;
    private static final int MOST_ROWS = 100_000;
    private static final int MOST_CELLS = 200;

    /** What a spreadsheet saves when a column is too narrow for its date. */
    private static final Pattern OVERFLOW = Pattern.compile("#{3,}[,;\t]\\S");

    private static final Pattern SEPARATOR_HINT = Pattern.compile("\"?sep=.?\"?", Pattern.CASE_INSENSITIVE);

    private Rows() {}

    static List<Row> of(Source source) throws HolidayFileException {
        char best = '\t';
        long bestScore = 0;
        for (char separator : new char[] {'\t', ';', ','}) {
            long score = score(source, separator);
            if (score > bestScore) {
                best = separator;
                bestScore = score;
            }
        }
        List<Row> rows = new ArrayList<>();
        try {
            for (CsvRecord record : records(source, best)) {
                Row row = toRow(source, record);
                if (row != null && rows.add(row) && rows.size() > MOST_ROWS) {
                    throw source.error("it has over " + MOST_ROWS
                            + " rows, far more than any list of holidays. Check that it is the right file");
                }
            }
        } catch (CsvParseException e) {
            throw source.error("it is not valid CSV: " + e.getMessage());
        }
        return rows;
    }

    private static long score(Source source, char separator) {
        try {
            return records(source, separator).stream()
                    .filter(record -> !record.isComment() && record.getFieldCount() <= MOST_CELLS)
                    .limit(SAMPLE_ROWS)
                    .filter(record ->
                            !Row.of(0, record.getFields()).pureDateColumns().isEmpty())
                    .count();
        } catch (CsvParseException notThisSeparator) {
            return 0;
        }
    }

    private static CsvReader<CsvRecord> records(Source source, char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .commentStrategy(CommentStrategy.READ)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .ofCsvRecord(source.text());
    }

    private static @Nullable Row toRow(Source source, CsvRecord record) throws HolidayFileException {
        long line = record.getStartingLineNumber();
        String first = record.getField(0).strip();
        if (record.isComment() && OVERFLOW.matcher(first).lookingAt()) {
            throw source.error(line, "a spreadsheet saved this date as ####. Widen the column, and save again");
        }
        List<String> fields = new ArrayList<>(record.getFields());
        while (!fields.isEmpty() && fields.get(fields.size() - 1).isBlank()) {
            fields.remove(fields.size() - 1);
        }
        if (record.isComment()
                || first.startsWith("# ")
                || first.startsWith("//")
                || fields.isEmpty()
                || SEPARATOR_HINT.matcher(first).matches()) {
            return null;
        }
        if (fields.size() > MOST_CELLS) {
            throw source.error(line, "the row has over " + MOST_CELLS + " cells. Put one date on each line");
        }
        for (String field : fields) {
            if (field.lines()
                    .skip(1)
                    .flatMap(rest -> Stream.of(rest.split("[,;\t]", -1)))
                    .anyMatch(cell -> DateText.parse(cell.strip()) != null)) {
                throw source.error(
                        line, "a quote here is not closed, and swallows the rows below. Close it, or remove it");
            }
        }
        Row row = Row.of(line, fields);
        return row.cells().stream().allMatch(String::isEmpty) ? null : row;
    }
}
