package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoClocksTest {
    private static final LocalTime NINE = LocalTime.of(9, 0);

    private final Replay replay = new Replay("2026-01-05T08:00:00Z");

    @Test
    void aRunWaitsAgainIfTheWallClockHasFallenBehind() {
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        new ScheduledExecutorServiceScheduler(replay.timer, clock)
                .scheduleWithRun(replay.runs::add)
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .start();
        clock.step(ofSeconds(-2));
        replay.timer.advanceBy(ofMinutes(90));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z"));
    }

    @Test
    void afterAStepAheadARunIsOnTimeByTheNewClock() {
        replay.schedule().at(NINE).start();
        replay.stepTo("2026-01-05T08:59:50Z");
        replay.timer.advanceBy(ofHours(2));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z"));
    }

    @Test
    void anUnannouncedStepIsNoticedWithinASecondByOneHeartbeat() {
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(replay.timer, clock);
        for (int i = 0; i < 100; i++) {
            scheduler.scheduleWithRun(replay.runs::add).at(NINE).start();
        }
        assertThat(replay.timer.pendingCount()).isEqualTo(101);
        int readings = clock.readings.get();
        replay.timer.advanceBy(ofSeconds(10));
        assertThat(clock.readings.get() - readings).isEqualTo(20);

        clock.step(ofHours(1));
        replay.timer.advanceBy(ofSeconds(1));
        assertThat(replay.runs).hasSize(100);
        scheduler.cancelAll();
        assertThat(replay.timer.pendingCount()).isZero();
    }

    @Test
    void aScheduleArmedDuringABriefStepBackIsPutRight() {
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(replay.timer, clock);
        clock.step(ofMinutes(-10));
        scheduler.scheduleWithRun(replay.runs::add).at(NINE).start();
        clock.step(ofMinutes(10));
        replay.timer.advanceBy(ofHours(2));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z"));
    }

    @Test
    void aStepBackRepeatsNoRun() {
        replay.schedule().at(NINE).start();
        replay.advanceTo("2026-01-05T09:00:00Z");
        replay.stepTo("2026-01-05T08:59:00Z");
        replay.advanceTo("2026-01-06T09:00:00Z");
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z", "2026-01-06T09:00:00Z"));
    }

    @ParameterizedTest
    @ValueSource(ints = {-6, 6})
    void aPlainIntervalIgnoresSteps(int days) {
        ScheduleHandle<Void> handle = replay.schedule()
                .delay(ofHours(1))
                .repeatIndefinitely(ofHours(1))
                .start();
        replay.timer.stepWallClock(ofDays(days));
        Instant expected = Instant.parse("2026-01-05T09:00:00Z").plus(ofDays(days));
        assertThat(handle.nextRun()).contains(expected);
        replay.timer.advanceBy(ofHours(1));
        assertThat(replay.scheduled()).containsExactly(expected);
        assertThat(replay.skips).isEmpty();
    }

    @Test
    void untilFollowsTheWallClockEvenForAPlainInterval() {
        replay.schedule()
                .delay(ofHours(1))
                .repeatIndefinitely(ofHours(1))
                .until(Instant.parse("2026-01-06T00:00:00Z"))
                .start();
        replay.timer.stepWallClock(ofDays(2));
        replay.timer.advanceBy(ofHours(1));
        assertThat(replay.runs).isEmpty();
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
    }

    @Test
    void aStepDoesNotShortenADelay() {
        replay.schedule().at(NINE).delay(ofMinutes(30)).start();
        replay.stepTo("2026-01-05T09:00:00Z");
        replay.timer.advanceBy(ofHours(1));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:30:00Z"));
    }
}
