package dev.escapement.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class EveryZoneTest {
    private static final int DAYS_AROUND = 4;

    /** Around the clock changes of every zone, at local times in and beside the gap or overlap. */
    @Test
    void aDailyScheduleRunsOncePerLocalDayThatExists() {
        Random random = new Random(2026);
        for (String id : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
            ZoneId zone = ZoneId.of(id);
            List<ZoneOffsetTransition> changes = zone.getRules().getTransitions();
            check(zone, Instant.parse("2026-03-06T00:00:00Z"), LocalTime.ofSecondOfDay(random.nextInt(86_400)));
            for (ZoneOffsetTransition change : changes) {
                if (change.getDuration().abs().toHours() > 2 || random.nextInt(changes.size()) < 12) {
                    LocalTime time = change.getDateTimeBefore().toLocalTime().plusMinutes(15L * random.nextInt(-5, 6));
                    check(zone, change.getInstant().minus(Duration.ofDays(DAYS_AROUND)), time);
                }
            }
        }
    }

    private static void check(ZoneId zone, Instant start, LocalTime time) {
        Replay replay = new Replay(start);
        Schedule<Void> schedule = replay.schedule().at(time, zone).repeat(Duration.ofDays(1), 2 * DAYS_AROUND);
        List<Instant> preview = schedule.preview(100);
        schedule.start();
        replay.timer.advanceBy(Duration.ofDays(3 * DAYS_AROUND));

        assertThat(replay.started())
                .as("%s", schedule)
                .isEqualTo(preview)
                .hasSize(2 * DAYS_AROUND)
                .isSorted()
                .doesNotHaveDuplicates();
        // Worked out from the zone's offsets, and not as the schedule does it.
        SortedSet<Instant> expected = new TreeSet<>();
        LocalDate first = LocalDate.ofInstant(start, zone).minusDays(2);
        for (LocalDate date : first.datesUntil(first.plusDays(4 * DAYS_AROUND)).toList()) {
            LocalDateTime local = date.atTime(time);
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            expected.add(local.toInstant(change == null ? zone.getRules().getOffset(local) : change.getOffsetBefore()));
        }
        assertThat(preview)
                .as("%s", schedule)
                .isEqualTo(expected.tailSet(start.plusNanos(1)).stream()
                        .limit(2 * DAYS_AROUND)
                        .toList());
    }

    @Provide
    Arbitrary<ZoneId> zones() {
        return Arbitraries.of(new TreeSet<>(ZoneId.getAvailableZoneIds())).map(ZoneId::of);
    }

    @Property(seed = "31", tries = 600)
    void anyScheduleReplaysAsItsPreviewAndStrictlyIncreases(@ForAll("zones") ZoneId zone, @ForAll long seed) {
        Random random = new Random(seed);
        Replay replay =
                new Replay(Instant.ofEpochSecond(random.nextLong(2_000_000_000L), random.nextInt(1_000_000_000)));
        Instant now = replay.timer.clock().instant();
        Schedule<Void> schedule = replay.schedule().inZone(zone).until(now.plus(Duration.ofDays(200)));
        schedule.repeat(
                random.nextBoolean()
                        ? Duration.ofDays(random.nextInt(1, 4))
                        : Duration.ofMinutes(random.nextInt(1, 900)),
                40);
        switch (random.nextInt(4)) {
            case 0 -> schedule.aligned();
            case 1 -> schedule.at(LocalTime.ofSecondOfDay(random.nextInt(86_400)));
            case 2 -> schedule.at(now.plusSeconds(random.nextInt(-500_000, 500_000)));
            default -> {}
        }
        List<Runnable> options = List.of(
                () -> schedule.delay(Duration.ofSeconds(random.nextInt(200_000))),
                () -> schedule.on(DateRule.weekdays()),
                () -> schedule.resumeFrom(now.minusSeconds(random.nextInt(500_000))),
                () -> schedule.whenLate(
                        random.nextBoolean() ? LateRuns.catchUp() : LateRuns.skipIfLaterThan(Duration.ofHours(1))),
                () -> schedule.withExclusions(Exclusions.between(LocalTime.of(22, 0), LocalTime.of(3, 0))));
        options.stream().filter(option -> random.nextInt(3) == 0).forEach(Runnable::run);

        List<Instant> preview = schedule.preview(100);
        schedule.start();
        replay.timer.advanceBy(Duration.ofDays(201));
        assertThat(replay.scheduled())
                .as("%s", schedule)
                .isEqualTo(preview)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
    }
}
