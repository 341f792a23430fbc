package dev.escapement.calendar;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A row of a table that is not blank or a comment. Its cells are trimmed, and each is on one line. */
record Row(long line, List<String> cells, NavigableMap<Integer, DateText> dates) {
    /** "Monday, January 19, 2026" is three cells if nobody quoted it. */
    private static final int MOST_CELLS_IN_A_DATE = 3;

    static Row of(long line, List<String> fields) {
        List<String> cells = new ArrayList<>(fields.stream().map(Row::tidy).toList());
        NavigableMap<Integer, DateText> dates = new TreeMap<>();
        for (int column = 0; column < cells.size(); column++) {
            // A weekday before a whole date is a column of its own.
            boolean nextIsDate = column + 1 < cells.size() && DateText.parse(cells.get(column + 1)) != null;
            for (int width = 1;
                    width <= (nextIsDate ? 1 : MOST_CELLS_IN_A_DATE) && column + width <= cells.size();
                    width++) {
                String joined = String.join(", ", cells.subList(column, column + width));
                DateText date = joined.isEmpty() ? null : DateText.parse(joined);
                if (date != null && (width == 1 || date.rest().isEmpty())) {
                    cells.subList(column + 1, column + width).clear();
                    cells.set(column, joined);
                    dates.put(column, date);
                    break;
                }
            }
        }
        return new Row(line, cells, dates);
    }

    /** Quotes that follow a space are not CSV's, so they are still there. */
    private static String tidy(String field) {
        String cell = Names.oneLine(field);
        return field.startsWith(" ") && cell.matches("\"[^\"]*\"")
                ? cell.substring(1, cell.length() - 1).strip()
                : cell;
    }

    /** Empty where the row is short, or the column is -1. */
    String cell(int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }

    /** The columns that hold a date and nothing else. */
    List<Integer> pureDateColumns() {
        return dates.entrySet().stream()
                .filter(date -> date.getValue().rest().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }
}
