package dev.escapement.calendar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.Forked;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ICalendarTest {
    private static String calendar(String... events) {
        return "BEGIN:VCALENDAR\nVERSION:2.0\n\n"
                + Stream.of(events)
                        .map(event -> "BEGIN:VEVENT\n" + event + "\nEND:VEVENT\n")
                        .collect(Collectors.joining())
                + "END:VCALENDAR\n";
    }

    private static List<String> dates(HolidayReader reader, String... events) throws IOException {
        return HolidayFileTest.read(reader, calendar(events)).closedDates().stream()
                .map(LocalDate::toString)
                .toList();
    }

    @Test
    void theEndIsExclusive() throws IOException {
        assertThat(dates(
                        HolidayFile.reader(),
                        "DTSTART;VALUE=DATE:20261224\nDTEND;VALUE=DATE:20261226",
                        "DTSTART;VALUE=DATE:20260403",
                        "DTSTART:20260501\nDURATION:P2D"))
                .containsExactly("2026-04-03", "2026-05-01", "2026-05-02", "2026-12-24", "2026-12-25");
    }

    @Test
    void aYearlyRuleFillsTheRange() throws IOException {
        String thanksgiving =
                "UID:t\nDTSTART;VALUE=DATE:20241128\nRRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH\nEXDATE;VALUE=DATE:20251127";
        assertThat(dates(HolidayFile.reader(), thanksgiving, "DTSTART:20260101"))
                .containsExactly("2024-11-28", "2026-01-01", "2026-11-26");
        HolidayReader later = HolidayFile.reader().covering(LocalDate.of(2027, 1, 1), LocalDate.of(2028, 12, 31));
        assertThat(dates(later, thanksgiving, "UID:t\nRECURRENCE-ID;VALUE=DATE:20281123\nDTSTART:20281124"))
                .containsExactly("2027-11-25", "2028-11-24");
        assertThat(dates(HolidayFile.reader(), "DTSTART:20261225\nRRULE:FREQ=YEARLY;UNTIL=20271225T235959Z"))
                .containsExactly("2026-12-25", "2027-12-25");
    }

    @Test
    void aSummaryIsUnfoldedAndCanBeFiltered() throws IOException {
        String text = calendar(
                "SUMMARY:NYSE\\, clo\n sed\nDTSTART:20260403\nBEGIN:VALARM\nSUMMARY:reminder\nDURATION:PT5M\nEND:VALARM",
                "SUMMARY:NYSE party\nSTATUS:CANCELLED\nDTSTART:20260404",
                "SUMMARY:Meeting\nDTSTART:20260405T090000Z");
        assertThat(HolidayFileTest.read(HolidayFile.reader().onlyNamed(name -> name.startsWith("NYSE")), text)
                        .days())
                .singleElement()
                .hasToString("2026-04-03 closed: NYSE, closed");
        assertThatThrownBy(() -> HolidayFileTest.read(text)).hasMessageContainingAll("line 18", "Meeting", "onlyNamed");
    }

    @Test
    void aDamagedFileIsRefused() {
        assertThatThrownBy(
                        () -> HolidayFileTest.read(calendar("DTSTART:20260403").replace("END:VCALENDAR\n", "")))
                .hasMessageContaining("Download it again");
        assertThatThrownBy(() -> HolidayFileTest.read(calendar("DTSTART:20260230")))
                .hasMessageContaining("line 4");
        assertThatThrownBy(() -> HolidayFileTest.read(calendar("DTSTART:20260403\nnonsense")))
                .isInstanceOf(HolidayFileException.class);
    }

    @Test
    void withoutIcal4jCsvStillReadsAndTheErrorNamesTheCoordinates() {
        String path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.contains("ical4j"))
                .collect(Collectors.joining(File.pathSeparator));
        assertThat(Forked.java(List.of("-cp", path), ReadsBoth.class).output())
                .contains("[2026-04-03]", "org.mnode.ical4j:ical4j");
    }

    static final class ReadsBoth {
        private ReadsBoth() {}

        public static void main(String[] arguments) throws IOException {
            for (String text : List.of("2026-04-03", "BEGIN:VCALENDAR")) {
                System.out.println(HolidayFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "file")
                        .closedDates());
            }
        }
    }
}
