package dev.escapement.calendar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A holiday file's text, and what is to be said about it. */
final class Source {
    /** A century of holidays with long descriptions takes under a megabyte. */
    static final int MOST_BYTES = 8 << 20;

    private static final int MOST_QUOTED = 200;

    final List<String> warnings = new ArrayList<>();

    private final String name;
    private String text = "";

    private Source(String name) {
        this.name = Names.oneLine(name);
    }

    static Source decode(InputStream in, String name, @Nullable Charset charset) throws IOException {
        Source source = new Source(name);
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        String head = new String(bytes, 0, Math.min(bytes.length, 4), ISO_8859_1);
        source.refuseIf(
                head.equals("PK\3\4") || head.equals("\320\317\21\340"),
                "an Excel workbook or another archive. Save the sheet as CSV");
        source.refuseIf(head.equals("%PDF"), "a PDF. Copy the dates into a text file, one on each line");
        source.refuseIf(
                bytes.length > MOST_BYTES,
                "over " + (MOST_BYTES >> 20)
                        + " MiB, far more than any list of holidays. Check that it is the right file");
        source.text = source.toText(bytes, head, charset)
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace("\32", "");
        String start = source.text.stripLeading();
        source.refuseIf(
                start.startsWith("{")
                        || Pattern.compile("\\[\\s*[\\[{\"\\]]").matcher(start).lookingAt(),
                "JSON. Convert it to CSV, or download the iCalendar version");
        source.refuseIf(start.startsWith("<"), "HTML or XML. Save the table as CSV");
        source.refuseIf(start.indexOf('\0') >= 0, "not text. Save it as CSV in UTF-8");
        return source;
    }

    private String toText(byte[] bytes, String head, @Nullable Charset given) throws HolidayFileException {
        Charset marked = markedCharset(head);
        Charset charset = marked != null ? marked : given != null ? given : UTF_8;
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            if (marked != null || given != null) {
                throw error("it is not valid " + charset + ". Save it as UTF-8, or correct the charset(...) option");
            }
            warn("it is not UTF-8. The dates are read, but the names may be garbled; set the charset(...) option");
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }

    /** From a byte-order mark or, for UTF-16 without one, from where the zero bytes are. */
    private static @Nullable Charset markedCharset(String head) {
        if (head.startsWith("\357\273\277")) {
            return UTF_8;
        }
        if (head.startsWith("\377\376") || head.matches("(?s)[^\0]\0[^\0]\0")) {
            return UTF_16LE;
        }
        return head.startsWith("\376\377") || head.matches("(?s)\0[^\0]\0[^\0]") ? UTF_16BE : null;
    }

    /** Lines end in a line feed alone. */
    String text() {
        return text;
    }

    boolean isICalendar() {
        return text.stripLeading().regionMatches(true, 0, "BEGIN:VCALENDAR", 0, "BEGIN:VCALENDAR".length());
    }

    void warn(String doubt) {
        String warning = name + ": " + doubt + ".";
        if (!warnings.contains(warning)) {
            warnings.add(warning);
        }
    }

    HolidayFileException error(String problem) {
        return new HolidayFileException(name + ": " + problem + ".");
    }

    HolidayFileException error(long line, @Nullable String problem) {
        String quoted = text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
        return new HolidayFileException(name + ", line " + line + ", \"" + brief(quoted) + "\": "
                + Names.oneLine(String.valueOf(problem)) + ".");
    }

    static String brief(String text) {
        return Names.oneLine(text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text);
    }

    private void refuseIf(boolean refused, String whatItIs) throws HolidayFileException {
        if (refused) {
            throw error("it is " + whatItIs);
        }
    }
}
