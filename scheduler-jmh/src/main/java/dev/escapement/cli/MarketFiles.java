package dev.escapement.cli;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.CalendarBuilder;
import dev.escapement.calendar.Calendars;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the market files that commands are given. */
final class MarketFiles {
    private static final Pattern FORMAT_LINE = Pattern.compile("(?im)^\\W*format\\W+\\d+\\W*$");

    private MarketFiles() {}

    /** Null if it is a holiday file. If it has days but no hours, {@code notes} is told why. */
    static @Nullable BusinessCalendar read(Path file, Consumer<String> notes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String head = new String(in.readNBytes(1 << 16), StandardCharsets.ISO_8859_1).replace("\0", "");
            if (!FORMAT_LINE.matcher(head).find()) {
                return null;
            }
        }
        CalendarBuilder builder = Calendars.read(file);
        try {
            return builder.buildExchange();
        } catch (IllegalArgumentException notAMarket) {
            BusinessCalendar days = builder.buildBusiness();
            notes.accept(String.valueOf(notAMarket.getMessage()));
            return days;
        }
    }
}
