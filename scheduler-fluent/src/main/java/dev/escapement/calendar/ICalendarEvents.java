package dev.escapement.calendar;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;

/** Collects the events of an iCalendar file as text. It builds none of ical4j's model, so no time zone is loaded. */
final class ICalendarEvents implements ContentHandler {
    /** {@code line} is that of its start. */
    record Event(long line, Map<String, List<String>> properties) {
        List<String> all(String name) {
            return properties.getOrDefault(name, List.of());
        }

        String get(String name) {
            return all(name).stream().findFirst().orElse("").strip();
        }
    }

    private final List<Event> events = new ArrayList<>();
    private final Deque<String> components = new ArrayDeque<>();
    private final Queue<Integer> startLines = new ArrayDeque<>();
    private String property = "";

    private ICalendarEvents() {}

    static List<Event> of(Source source) throws IOException {
        ICalendarEvents handler = new ICalendarEvents();
        // The parser wants CRLF and no blank lines, and real files have neither.
        StringBuilder unfolded = new StringBuilder();
        List<Integer> originalLines = new ArrayList<>();
        int number = 0;
        int calendarsEnded = 0;
        for (String line : source.text().lines().toList()) {
            number++;
            if (!originalLines.isEmpty() && (line.startsWith(" ") || line.startsWith("\t"))) {
                unfolded.insert(unfolded.length() - 2, line.substring(1));
            } else if (!line.isBlank()) {
                if (calendarsEnded > 0) {
                    throw source.error(number, "this comes after the calendar's end. Keep one calendar in a file");
                }
                String keyword = line.strip().toUpperCase(Locale.ROOT);
                unfolded.append(keyword.matches("(BEGIN|END):V[A-Z]+") ? keyword : line)
                        .append("\r\n");
                originalLines.add(number);
                calendarsEnded += keyword.equals("END:VCALENDAR") ? 1 : 0;
                if (keyword.equals("BEGIN:VEVENT")) {
                    handler.startLines.add(number);
                }
            }
        }
        if (calendarsEnded == 0) {
            throw source.error(
                    number, "the file ends without END:VCALENDAR, so events may be missing. Download it again");
        }
        try {
            new CalendarParserImpl().parse(new StringReader(unfolded.toString()), handler);
        } catch (ParserException e) {
            int index = Math.max(0, Math.min(e.getLineNo(), originalLines.size()) - 1);
            throw source.error(originalLines.get(index), "this is not valid iCalendar (" + e.getMessage() + ")");
        }
        return handler.events;
    }

    @Override
    public void startComponent(String name) {
        components.push(name.toUpperCase(Locale.ROOT));
        if ("VEVENT".equals(components.peek())) {
            events.add(new Event(requireNonNullElse(startLines.poll(), 1), new HashMap<>()));
        }
    }

    @Override
    public void endComponent(String name) {
        components.poll();
    }

    @Override
    public void startProperty(String name) {
        property = name.toUpperCase(Locale.ROOT);
    }

    @Override
    public void propertyValue(String value) {
        if ("VEVENT".equals(components.peek())) {
            events.get(events.size() - 1)
                    .properties
                    .computeIfAbsent(property, name -> new ArrayList<>())
                    .add(value);
        }
    }

    @Override
    public void endProperty(String name) {}

    @Override
    public void parameter(String name, String value) {}

    @Override
    public void startCalendar() {}

    @Override
    public void endCalendar() {}
}
