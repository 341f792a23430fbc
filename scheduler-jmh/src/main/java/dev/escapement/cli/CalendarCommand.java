package dev.escapement.cli;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.HolidayFile;
import dev.escapement.calendar.HolidayReader;
import dev.escapement.calendar.SpecialDay;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Year;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "calendar",
        description = "Print a year's holidays and half days, for a built-in calendar or a holiday file.")
final class CalendarCommand extends Subcommand {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("uuuu-MM-dd EEE", Locale.ENGLISH);

    @Parameters(
            index = "0",
            paramLabel = "ID_OR_FILE",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Such as XNYS or holidays.csv.")
    String source = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "YEAR",
            description = "By default this year, or for a file all of it.")
    @Nullable
    Integer year;

    @Option(names = "--csv", description = "Print CSV that can be read back.")
    boolean csv;

    @Option(names = "--day-first", description = "Read 03/04/2026 as 3 April.")
    boolean dayFirst;

    @Option(names = "--month-first", description = "Read 03/04/2026 as 4 March.")
    boolean monthFirst;

    @Option(names = "--charset", paramLabel = "NAME", description = "The file's encoding.")
    @Nullable
    Charset charset;

    @Option(names = "--date-column", paramLabel = "HEADING", description = "Which column has the dates.")
    @Nullable
    String dateColumn;

    @Option(
            names = "--only-named",
            paramLabel = "REGEX",
            description = "Keep the events or rows whose name has a match.")
    @Nullable
    Pattern onlyNamed;

    @Override
    int run(PrintWriter out) throws IOException {
        if (year != null) {
            checkRange("YEAR", year, 1, 9_999);
        }
        boolean builtIn =
                source.startsWith("24/") || !(source.matches(".*[./\\\\].*") || Files.isRegularFile(Path.of(source)));
        List<SpecialDay> days = builtIn ? ofBuiltIn() : ofFile();
        if (csv) {
            HolidayFile.write(days, out);
            return 0;
        }
        for (SpecialDay day : days) {
            String times = day.open().map(time -> " from " + time).orElse("")
                    + day.close().map(time -> " until " + time).orElse("");
            out.printf("%s  %-24s %s%n", DAY.format(day.date()), day.kind() + times, day.name());
        }
        if (days.isEmpty()) {
            out.println("No holidays or half days.");
        }
        return 0;
    }

    private List<SpecialDay> ofBuiltIn() {
        BusinessCalendar calendar = Calendars.business(source);
        Year wanted = year == null ? Year.now(ZoneId.systemDefault()) : Year.of(year);
        List<SpecialDay> days = Calendars.specialDays(calendar, wanted.atDay(1), wanted.atDay(wanted.length()));
        if (wanted.isAfter(calendar.announcedThrough())) {
            progress(calendar.name() + " is announced through " + calendar.announcedThrough() + "; " + wanted
                    + " is projected from its rules.");
        }
        return days;
    }

    private List<SpecialDay> ofFile() throws IOException {
        if (dayFirst && monthFirst) {
            throw new ParameterException(spec.commandLine(), "Give --day-first or --month-first, not both");
        }
        HolidayReader reader = HolidayFile.reader();
        if (dayFirst) {
            reader.dayFirst();
        } else if (monthFirst) {
            reader.monthFirst();
        }
        Optional.ofNullable(charset).ifPresent(reader::charset);
        Optional.ofNullable(dateColumn).ifPresent(reader::dateColumn);
        Optional.ofNullable(onlyNamed).map(Pattern::asPredicate).ifPresent(reader::onlyNamed);
        HolidayFile file = reader.read(Path.of(source));
        Integer wanted = year;
        if (wanted == null) {
            return file.days();
        }
        checkRange(
                "For " + source + ", YEAR",
                wanted,
                file.firstDate().getYear(),
                file.lastDate().getYear());
        return file.days().stream()
                .filter(day -> day.date().getYear() == wanted)
                .toList();
    }
}
