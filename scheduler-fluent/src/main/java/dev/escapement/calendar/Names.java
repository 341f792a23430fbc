package dev.escapement.calendar;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;

/** Keeps users' text to one line, so that in a log or a terminal it stays text. */
final class Names {
    private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Z}]+");

    private Names() {}

    static String oneLine(String text) {
        boolean plain = true;
        for (int i = requireNonNull(text, "name").length() - 1; i >= 0 && plain; i--) {
            plain = text.charAt(i) >= ' ' && text.charAt(i) <= '~';
        }
        return (plain ? text : BREAKS.matcher(text).replaceAll(" ")).strip();
    }
}
