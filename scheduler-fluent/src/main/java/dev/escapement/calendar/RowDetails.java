package dev.escapement.calendar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a row says besides its date: its name, its kind and its times. A bad one is an IllegalArgumentException. */
final class RowDetails {
    private static final Pattern TIME =
            Pattern.compile("(\\d{1,2}):(\\d\\d)(?::(\\d\\d))? ?(?:([ap])\\.?m\\.?)?", Pattern.CASE_INSENSITIVE);

    private final Source source;
    private String name = "";
    private SpecialDay.@Nullable Kind kind;
    private @Nullable LocalTime open;
    private @Nullable LocalTime close;

    private RowDetails(Source source) {
        this.source = source;
    }

    /** {@code rest} is what followed the date in its own cell. */
    static RowDetails of(Source source, Row row, Columns columns, int dateColumn, String rest) {
        RowDetails details = new RowDetails(source);
        details.readNamedColumns(row, columns);
        List<String> others = new ArrayList<>(List.of(withoutLeadIn(rest)));
        for (int column = 0; column < row.cells().size(); column++) {
            if (!List.of(dateColumn, columns.name(), columns.kind(), columns.open(), columns.close())
                            .contains(column)
                    && !row.pureDateColumns().contains(column)) {
                others.add(row.cell(column));
            }
        }
        details.readUnnamedCells(others, columns);
        return details;
    }

    String name() {
        return name;
    }

    SpecialDay on(LocalDate date) {
        SpecialDay.Kind given = kind != null
                ? kind
                : close != null
                        ? SpecialDay.Kind.EARLY_CLOSE
                        : open != null ? SpecialDay.Kind.LATE_OPEN : SpecialDay.Kind.CLOSED;
        switch (given) {
            case CLOSED ->
                require(
                        open == null && close == null,
                        "a closed day has no times. Remove them, or make its kind early-close or late-open");
            case EARLY_CLOSE -> require(close != null, "an early close needs a time in a column headed close");
            case LATE_OPEN -> require(open != null, "a late open needs a time in a column headed open");
            case OPEN ->
                require((open == null) == (close == null), "an extra trading day needs both times, or neither");
        }
        return switch (given) {
            case CLOSED -> SpecialDay.closed(date, name);
            case EARLY_CLOSE -> SpecialDay.shortened(date, open, close, name);
            case LATE_OPEN -> SpecialDay.shortened(date, open, close, name).as(given);
            case OPEN ->
                SpecialDay.trading(
                        date, open == null || close == null ? null : TradingHours.between(open, close), name);
        };
    }

    private void readNamedColumns(Row row, Columns columns) {
        name = CsvFormat.unguard(row.cell(columns.name()));
        open = timeIn(row.cell(columns.open()));
        close = timeIn(row.cell(columns.close()));
        String word = row.cell(columns.kind());
        kind = kindIn(word);
        if (kind == null && !word.isEmpty()) {
            require(
                    !columns.kindIsStrict(),
                    "the kind \"" + word + "\" is unknown. Use closed, early-close, late-open or open");
            source.warn(
                    "types other than closed, early-close, late-open and open are read as closed, unless the row has times");
        }
    }

    private void readUnnamedCells(List<String> cells, Columns columns) {
        List<LocalTime> times = new ArrayList<>();
        for (String cell : cells) {
            if (kind == null && kindIn(cell) != null && !Columns.plain(cell).contains("holiday")) {
                kind = kindIn(cell);
            } else if (TIME.matcher(cell).matches()) {
                times.add(requireNonNull(timeIn(cell)));
            } else if (name.isEmpty()
                    && columns.name() < 0
                    && DateText.weekdayIn(cell) == null
                    && !cell.matches("[\\d.]*")) {
                name = CsvFormat.unguard(cell);
            }
        }
        if (times.isEmpty() || columns.open() >= 0 || columns.close() >= 0) {
            return;
        }
        boolean clear = times.size() == 2
                || (times.size() == 1 && (kind == SpecialDay.Kind.EARLY_CLOSE || kind == SpecialDay.Kind.LATE_OPEN));
        require(clear, "it is not clear what " + times + " means. Head its column open or close");
        open = times.size() == 2 || kind == SpecialDay.Kind.LATE_OPEN ? times.get(0) : null;
        close = times.size() == 2 || kind == SpecialDay.Kind.EARLY_CLOSE ? times.get(times.size() - 1) : null;
    }

    private static String withoutLeadIn(String rest) {
        String text = rest.replaceFirst("^[-\u2013\u2014#:,;| ]+", "");
        require(
                !text.matches("(?is)T?\\d{1,2}:\\d\\d.*|T\\d{6}.*"),
                "the date has a time other than midnight, so its day is in doubt. Give the date alone");
        String afterWord = text.replaceFirst("(?i)^(?:to|until|through|and|&|\\.\\.|~) ?", "");
        require(
                DateText.parse(afterWord) == null && !DateText.isAttempt(afterWord),
                "it has more than one date. Put each on a line of its own");
        return text;
    }

    private static SpecialDay.@Nullable Kind kindIn(String cell) {
        return switch (Columns.plain(cell)) {
            case "closed", "holiday", "full day", "public holiday", "bank holiday" -> SpecialDay.Kind.CLOSED;
            case "early close", "half day", "early closing" -> SpecialDay.Kind.EARLY_CLOSE;
            case "late open", "late opening" -> SpecialDay.Kind.LATE_OPEN;
            case "open", "trading day" -> SpecialDay.Kind.OPEN;
            default -> null;
        };
    }

    private static @Nullable LocalTime timeIn(String cell) {
        if (cell.matches("(?i)|-+|closed|n/a")) {
            return null;
        }
        Matcher parts = TIME.matcher(cell);
        require(parts.matches(), "\"" + cell + "\" is not a time. Write it as 13:00");
        int hour = Integer.parseInt(parts.group(1));
        String half = parts.group(4);
        int minute = Integer.parseInt(parts.group(2));
        int second = Integer.parseInt(requireNonNullElse(parts.group(3), "0"));
        require(hour <= (half == null ? 23 : 12) && minute < 60 && second < 60, "there is no such time as " + cell);
        return LocalTime.of(half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0), minute, second);
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }
}
