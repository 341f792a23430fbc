package dev.escapement.calendar;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which column holds what, by the header. -1 means that there is none. */
record Columns(int date, int name, int kind, boolean kindIsStrict, int open, int close) {
    static final Columns NONE = new Columns(-1, -1, -1, false, -1, -1);

    private static final String DATE = "(?:holiday |closure |closed |trading |calendar )?date|datum";

    static Columns of(Row header, @Nullable String dateHeading) {
        int date = find(header, dateHeading == null ? DATE : Pattern.quote(plain(dateHeading)));
        int kind = find(header, "kind");
        int name = find(header, "(?:holiday |event )?name");
        return new Columns(
                date,
                name >= 0
                        ? name
                        : find(header, "(?:bank |public )?holidays?|description|summary|title|event|reason|occasion"),
                kind >= 0 ? kind : find(header, "type|status"),
                kind >= 0,
                find(header, "(?:market |late )?open(?:s|ing)?(?: time)?"),
                find(header, "(?:market |early )?clos(?:e|es|ing)(?: time)?"));
    }

    private static int find(Row header, String heading) {
        return IntStream.range(0, header.cells().size())
                .filter(column -> plain(header.cell(column)).matches(heading))
                .findFirst()
                .orElse(-1);
    }

    static String plain(String text) {
        return text.replaceAll("[-_ ]+", " ").strip().toLowerCase(Locale.ROOT);
    }
}
