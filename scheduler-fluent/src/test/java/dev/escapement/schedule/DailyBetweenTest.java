package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.DayOfWeek.FRIDAY;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DailyBetweenTest {
    private static final LocalTime NINE = LocalTime.of(9, 0);

    private final Replay replay = new Replay("2026-01-09T00:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
            17:00, 19:30, 120, 2020-03-09T00:00Z, 17:00-04 19:00-04 17:00-04
            17:00, 19:00, 120, 2020-03-09T22:00Z, 19:00-04 17:00-04 19:00-04
            22:00, 02:00, 120, 2026-01-06T04:00Z, 00:00-05 02:00-05 22:00-05
            00:00, 04:00, 90,  2026-03-08T04:00Z, 00:00-05 01:30-05 04:00-04 00:00-04
            00:00, 03:00, 60,  2026-11-01T03:00Z, 00:00-04 01:00-04 01:00-05 02:00-05 03:00-05 00:00-05
            02:30, 03:15, 30,  2026-03-08T05:00Z, 03:30-04 02:30-04 03:00-04
            03:00, 02:30, 690, 2026-03-07T07:45Z, 03:00-05 14:30-05 03:00-04 14:30-04
            """)
    void runsFromTheStartOfEachWindowToItsEnd(
            LocalTime from, LocalTime until, int minutes, OffsetDateTime now, String expected) {
        Replay day = new Replay(now.toInstant());
        Schedule<Void> schedule = day.schedule()
                .repeat(ofMinutes(minutes), expected.split(" ", -1).length)
                .dailyBetween(from, until)
                .inZone(Replay.NEW_YORK);
        List<Instant> preview = schedule.preview(10);
        schedule.start();
        day.timer.advanceBy(ofDays(3));
        assertThat(day.started()).isEqualTo(preview);
        assertThat(preview.stream()
                        .map(DateTimeFormatter.ofPattern("HH:mmx").withZone(Replay.NEW_YORK)::format)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void aWindowBelongsToTheDayOnWhichItBegins() {
        assertThat(replay.schedule()
                        .repeatIndefinitely(ofHours(4))
                        .dailyBetween(LocalTime.of(22, 0), LocalTime.of(2, 0))
                        .on(DateRule.daysOfWeek(FRIDAY))
                        .preview(3))
                .isEqualTo(instants("2026-01-09T22:00:00Z", "2026-01-10T02:00:00Z", "2026-01-16T22:00:00Z"));
    }

    @Test
    void alignedRunsKeepToTheEpoch() {
        assertThat(replay.schedule()
                        .repeatIndefinitely(ofHours(2))
                        .aligned()
                        .dailyBetween(NINE, LocalTime.NOON)
                        .preview(3))
                .isEqualTo(instants("2026-01-09T10:00:00Z", "2026-01-09T12:00:00Z", "2026-01-10T10:00:00Z"));
    }

    @Test
    void aLateRunGivesWayToTheNextDaysFirstEvenWithinAnInterval() {
        replay.schedule()
                .repeatIndefinitely(ofHours(20))
                .dailyBetween(NINE, LocalTime.of(8, 0))
                .start();
        replay.stepTo("2026-01-09T09:30:00Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-09T09:00:00Z"));
        assertThat(replay.skipped()).containsExactly("1 MISSED 2026-01-09T05:00:00Z");
    }

    @Test
    void itSaysItselfInWords() {
        assertThat(replay.schedule()
                        .named("poll")
                        .repeatIndefinitely(ofHours(2))
                        .dailyBetween(NINE, LocalTime.NOON)
                        .resumeAfterRun(Instant.EPOCH)
                        .priority(2))
                .hasToString(
                        "poll: every 2 hours daily between 09:00 and 12:00, resuming after the run of 1970-01-01T00:00:00Z, priority 2 (Z)");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> replay.schedule().dailyBetween(NINE, NINE))
                .hasMessageContaining("two different times");
        assertThatThrownBy(replay.schedule().dailyBetween(NINE, LocalTime.NOON)::start)
                .hasMessageContaining("dailyBetween needs an interval");
        assertThatThrownBy(replay.schedule().dailyBetween(NINE, LocalTime.NOON).repeatIndefinitely(ofHours(25))::start)
                .hasMessageContaining("starts again each day");
        assertThatThrownBy(replay.schedule()
                        .dailyBetween(NINE, LocalTime.NOON)
                        .repeatIndefinitely(ofHours(24))
                        .aligned()::start)
                .hasMessageContaining("holds an aligned instant");
        assertThatThrownBy(() -> replay.schedule().at(NINE).dailyBetween(NINE, LocalTime.NOON))
                .hasMessageContaining("Keep one");
    }
}
