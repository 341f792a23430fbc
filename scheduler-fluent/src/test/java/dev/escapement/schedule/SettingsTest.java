package dev.escapement.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.Calendars;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private static final RunClaim ALWAYS = (name, time) -> true;

    private final Replay replay = new Replay(Instant.EPOCH);

    private Schedule<Void> claimed() {
        return replay.schedule().named("job").withExecutor(Runnable::run).claimedBy(ALWAYS);
    }

    @Test
    void aClaimNeedsInstantsThatEveryReplicaAgreesOn() {
        assertThat(List.of(
                        claimed().at(Instant.EPOCH),
                        claimed().at(LocalTime.NOON).delay(ofHours(1)),
                        claimed().at(LocalTime.NOON).repeatIndefinitely(ofDays(1)),
                        claimed().at(Instant.EPOCH).repeatIndefinitely(ofDays(2)),
                        claimed().repeatIndefinitely(ofHours(1)).aligned()))
                .allSatisfy(schedule -> assertThat(schedule.preview(1)).hasSize(1));
        assertThat(List.of(
                        claimed().repeatIndefinitely(ofHours(1)),
                        claimed().at(LocalTime.NOON).repeatIndefinitely(ofDays(2)),
                        claimed().at(Instant.EPOCH).delay(ofHours(1))))
                .allSatisfy(schedule -> assertThatThrownBy(schedule::start).hasMessageContaining("same instants"));
    }

    @Test
    void aClaimNeedsANameAndAnExecutor() {
        Schedule<Void> schedule = replay.schedule().at(LocalTime.NOON).claimedBy(ALWAYS);
        assertThatThrownBy(schedule::start).hasMessageContaining("named(...)");
        assertThatThrownBy(schedule.named("job")::start).hasMessageContaining("withExecutor(...)");
    }

    @Test
    void nothingChangesAfterTheStart() {
        Schedule<Void> schedule = replay.schedule().repeatIndefinitely(ofHours(1));
        schedule.start();
        List<Runnable> changes = List.of(
                schedule::aligned,
                schedule::includingClose,
                () -> schedule.at(LocalTime.NOON),
                () -> schedule.on(DateRule.weekdays()),
                () -> schedule.withExclusions(Exclusions.weekends()),
                () -> schedule.withExecutionListener(replay));
        assertThat(changes)
                .allSatisfy(change -> assertThatThrownBy(change::run).hasMessageContaining("already started"));
    }

    @Test
    void theEndsOfEachRangeAreAllowedAndNoMore() {
        BusinessCalendar calendar = Calendars.business("24/7");
        assertThat(replay.schedule().delay(ofDays(36_525)).preview(0)).isEmpty();
        assertThat(DateRule.nthBusinessDayOfWeek(7, calendar).matches(LocalDate.of(2026, 1, 11)))
                .isTrue();
        assertThat(DateRule.nthBusinessDayOfWeek(-7, calendar).matches(LocalDate.of(2026, 1, 5)))
                .isTrue();
        assertThat(List.of(-8, 0, 8))
                .allSatisfy(n -> assertThatThrownBy(() -> DateRule.nthBusinessDayOfWeek(n, calendar))
                        .hasMessageContaining("number " + n));
    }

    @Test
    void combinedRulesAndExclusionsKnowTheirCalendars() {
        BusinessCalendar one = Calendars.business("USNY");
        BusinessCalendar other = Calendars.business("EUTA");
        DateRule days = DateRule.businessDays(one)
                .or(DateRule.weekdays().orNextBusinessDay(other))
                .not();
        Exclusions exclusions = Exclusions.holidays(other)
                .or(Exclusions.days(DateRule.businessDays(one)))
                .not();
        assertThat(days.calendars).containsExactly(one, other);
        assertThat(KnownExclusions.calendarsOf(exclusions)).containsExactly(other, one);
    }

    @Test
    void aNullSettingSaysWhatToDoInstead() {
        assertThatThrownBy(() -> replay.schedule().resumeFrom(null))
                .isInstanceOf(NullPointerException.class)
                .hasMessage("resumeFrom was given null. With no value, leave the call out.");
    }
}
