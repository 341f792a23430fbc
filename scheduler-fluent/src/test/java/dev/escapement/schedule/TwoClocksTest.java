package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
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
        assertThat(replay.timer.pendingCount()).isEqualTo(2);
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

    @Test
    void aSmallStepIsNoiseToAPlainIntervalAndALargeOneCanBeUndone() {
        replay.timer.advanceBy(ofHours(1));
        ScheduleHandle<Void> handle = replay.schedule()
                .delay(ofHours(1))
                .repeatIndefinitely(ofHours(1))
                .start();
        replay.timer.stepWallClock(ofMillis(1));
        assertThat(handle.nextRun()).contains(Instant.parse("2026-01-05T10:00:00Z"));
        replay.timer.advanceBy(ofHours(1));
        replay.timer.stepWallClock(ofSeconds(1));
        replay.timer.advanceBy(ofHours(1));
        replay.timer.stepWallClock(ofMillis(-2_002));
        replay.timer.advanceBy(ofHours(1));
        assertThat(replay.scheduled())
                .isEqualTo(instants("2026-01-05T10:00:00Z", "2026-01-05T11:00:01.001Z", "2026-01-05T11:59:58.999Z"));
    }

    @Test
    void aLatePlainIntervalStopsAtItsEndByTheSteppedClock() {
        Queue<Runnable> queue = new ArrayDeque<>();
        replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .until(Instant.parse("2026-01-05T12:30:00Z"))
                .withExecutor(queue::add)
                .start();
        replay.timer.stepWallClock(ofHours(2));
        replay.timer.advanceBy(ofHours(4));
        queue.remove().run();
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T12:00:00Z"));
    }

    @Test
    void aSlowReadingOfTheClocksIsTakenAgainSoThatTheWakeUpIsNotEarly() {
        replay.timer.advanceBy(ofSeconds(1));
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        AtomicInteger slowReadings = new AtomicInteger();
        DateRule arming = DateRule.of("any day", date -> slowReadings.incrementAndGet() > 0);
        LongSupplier stalling = () -> {
            long nanoTime = replay.timer.nanoTime();
            if (slowReadings.getAndSet(0) > 0) {
                replay.timer.advanceBy(ofMillis(1));
            }
            return nanoTime;
        };
        new ScheduledExecutorServiceScheduler(replay.timer, clock, stalling)
                .scheduleWithRun(replay.runs::add)
                .at(LocalTime.of(8, 0, 1, 300_000_000))
                .on(arming)
                .start();
        replay.advanceTo("2026-01-05T08:00:01.3Z");
        assertThat(replay.runs).hasSize(1);
        assertThat(replay.timer.stats().fired()).isOne();
    }

    @Test
    void theHeartbeatIsOnOnlyWhileAScheduleFollowsTheWallClockAndAnswersAStepOnce() {
        replay.timer.advanceBy(ofHours(1));
        SteppedClock clock = new SteppedClock(replay.timer.clock());
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(replay.timer, clock);
        ScheduleHandle<Void> plain =
                scheduler.schedule(() -> {}).delay(ofHours(1)).start();
        assertThat(replay.timer.pendingCount()).isOne();
        ScheduleHandle<Void> first =
                scheduler.schedule(() -> {}).at(LocalTime.NOON).start();
        scheduler.schedule(() -> {}).at(LocalTime.NOON).start();
        first.cancel();
        plain.cancel();
        assertThat(replay.timer.pendingCount()).isEqualTo(2);

        clock.step(ofMillis(1));
        replay.timer.advanceBy(ofSeconds(2));
        assertThat(replay.timer.stats().cancelled())
                .as("no wake-up has been moved")
                .isOne();
        clock.step(ofMillis(1));
        replay.timer.advanceBy(ofSeconds(2));
        assertThat(replay.timer.stats().cancelled()).isEqualTo(2);
    }

    @Test
    void runsThatAStepMakesOverdueStartInTheOrderInWhichTheyWereDue() {
        Replay stepped = new Replay("2026-01-05T08:00:00Z");
        for (int hour : new int[] {16, 9, 12}) {
            stepped.schedule().at(LocalTime.of(hour, 0)).start();
        }
        stepped.stepTo("2026-01-05T17:00:00Z");
        assertThat(stepped.scheduled())
                .isEqualTo(Replay.instants("2026-01-05T09:00:00Z", "2026-01-05T12:00:00Z", "2026-01-05T16:00:00Z"));
    }
}
