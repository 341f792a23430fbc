package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LateRunsTest {
    private final Replay replay = new Replay("2026-01-05T08:00:00Z");

    @Test
    void afterAStallOnlyTheLatestRunHappens() {
        AtomicLong stallNs = new AtomicLong();
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        new ScheduledExecutorServiceScheduler(replay.timer, clock, () -> replay.timer.nanoTime() + stallNs.get())
                .scheduleWithRun(replay.runs::add)
                .withExecutionListener(replay)
                .repeatIndefinitely(ofSeconds(1))
                .start();
        replay.timer.advanceBy(Duration.ZERO);
        stallNs.set(SECONDS.toNanos(79));
        clock.step(ofSeconds(79));
        replay.timer.advanceBy(ofSeconds(1));
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T08:00:00Z", "2026-01-05T08:01:20Z"));
        assertThat(replay.skipped()).containsExactly("79 MISSED 2026-01-05T08:00:01Z");
    }

    @Test
    void tenYearsAheadIsOneReport() {
        replay.schedule().repeatIndefinitely(ofSeconds(1)).aligned().start();
        replay.stepTo("2036-01-05T08:00:00.5Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2036-01-05T08:00:00Z"));
        assertThat(replay.skipped()).containsExactly("315532799 MISSED 2026-01-05T08:00:01Z");
    }

    @Test
    void tenYearsAheadOfAUsersRuleIsBoundedWork() {
        AtomicInteger calls = new AtomicInteger();
        replay.schedule()
                .following(after -> {
                    calls.incrementAndGet();
                    return Optional.of(after.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1));
                })
                .start();
        replay.stepTo("2036-01-05T08:00:00.5Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2036-01-05T08:00:00Z"));
        assertThat(replay.skipped()).containsExactly("10000 MISSED 2026-01-05T08:00:01Z");
        assertThat(calls.get()).isLessThan(10_200);
    }

    @Test
    void catchingUpRunsThemAllInOrder() {
        replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .whenLate(LateRuns.catchUp())
                .start();
        replay.stepTo("2026-01-05T11:30:00Z");
        assertThat(replay.scheduled())
                .isEqualTo(instants("2026-01-05T09:00:00Z", "2026-01-05T10:00:00Z", "2026-01-05T11:00:00Z"));
        assertThat(replay.skips).isEmpty();
    }

    @Test
    void aWindowSkipsOnlyWhatIsLaterThanIt() {
        replay.schedule()
                .repeat(ofHours(1), 1)
                .aligned()
                .whenLate(LateRuns.skipIfLaterThan(ofMinutes(5)))
                .start();
        replay.stepTo("2026-01-05T09:05:00.000000001Z");
        replay.stepTo("2026-01-05T10:05:00Z");
        assertThat(replay.skipped()).containsExactly("1 TOO_LATE 2026-01-05T09:00:00Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T10:00:00Z"));
    }

    @Test
    void theLatestRunIsNeverOneAfterTheEnd() {
        replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .until(Instant.parse("2026-01-05T10:30:00Z"))
                .start();
        replay.stepTo("2026-01-05T15:00:00Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T10:00:00Z"));
        assertThat(replay.ends).hasSize(1);
    }

    @Test
    void aRestartAppliesTheSameRule() {
        Schedule<Void> schedule =
                replay.schedule().at(LocalTime.of(17, 0)).resumeFrom(Instant.parse("2026-01-01T17:00:00Z"));
        List<Instant> expected = instants("2026-01-04T17:00:00Z", "2026-01-05T17:00:00Z");
        assertThat(schedule.preview(2)).isEqualTo(expected);
        schedule.start();
        replay.timer.advanceBy(ofDays(1));
        assertThat(replay.scheduled()).isEqualTo(expected);
        assertThat(replay.skipped()).containsExactly("2 MISSED 2026-01-02T17:00:00Z");
    }

    @Test
    void aRestartKeepsThePhaseAndRepeatsNothing() {
        Instant lastRun = Instant.parse("2026-01-05T07:40:00Z");
        assertThat(replay.schedule()
                        .repeatIndefinitely(ofHours(1))
                        .resumeFrom(lastRun)
                        .preview(1))
                .isEqualTo(instants("2026-01-05T08:40:00Z"));
        assertThat(replay.schedule()
                        .at(LocalTime.of(7, 40))
                        .repeatIndefinitely(ofDays(3))
                        .resumeFrom(lastRun)
                        .preview(1))
                .isEqualTo(instants("2026-01-08T07:40:00Z"));
        assertThat(replay.schedule().at(lastRun).resumeFrom(lastRun).preview(1)).isEmpty();
        assertThat(replay.schedule()
                        .at(LocalTime.of(9, 0))
                        .resumeFrom(Instant.parse("2026-01-05T09:00:00Z"))
                        .preview(1))
                .isEqualTo(instants("2026-01-06T09:00:00Z"));
    }
}
