package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The wall clock steps back after a run is found due and before it starts. */
class StepBackBeforeRunTest {
    private static final LocalTime NINE = LocalTime.of(9, 0);

    private final Replay replay = new Replay("2026-01-05T08:00:00Z");
    private final SteppedClock clock = new SteppedClock(replay.timer.clock());
    private final Schedule<Void> schedule = new ScheduledExecutorServiceScheduler(replay.timer, clock)
            .scheduleWithRun(replay.runs::add)
            .withExecutionListener(replay);
    private final AtomicBoolean stepped = new AtomicBoolean();

    @Test
    void aStepDuringTheExclusionsPutsTheRunOff() {
        schedule.at(Instant.parse("2026-01-05T09:00:00Z"))
                .withExclusions(unused -> {
                    stepBackOnce();
                    return false;
                })
                .start();
        replay.timer.advanceBy(ofHours(2));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z"));
        assertThat(replay.skips).isEmpty();
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
    }

    @Test
    void aKillSwitchStillStopsARunThatWasPutOff() {
        schedule.at(NINE).withExclusions(unused -> !stepBackOnce()).start();
        replay.timer.advanceBy(ofHours(2));
        assertThat(replay.runs).isEmpty();
        assertThat(replay.skipped()).containsExactly("1 EXCLUDED 2026-01-05T09:00:00Z");
    }

    @Test
    void aRunThatWasPutOffKeepsItsClaim() {
        List<Instant> claims = new ArrayList<>();
        schedule.at(NINE)
                .named("job")
                .withExecutor(Runnable::run)
                .claimedBy((name, time) -> {
                    stepBackOnce();
                    return !claims.contains(time) && claims.add(time);
                })
                .start();
        replay.timer.advanceBy(ofHours(26));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T09:00:00Z", "2026-01-06T09:00:00Z"));
        assertThat(claims).isEqualTo(replay.scheduled());
        assertThat(replay.skips).isEmpty();
    }

    @Test
    void aStepWhileMissedRunsAreReportedPutsOffTheLatestAndReportsThemOnce() {
        schedule.repeatIndefinitely(ofHours(1))
                .aligned()
                .withExecutionListener(new ExecutionListener() {
                    @Override
                    public void onSkip(Skip skip) {
                        stepBackOnce();
                    }
                })
                .start();
        clock.step(ofHours(4));
        replay.timer.advanceBy(ofMinutes(30));
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T12:00:00Z"));
        assertThat(replay.skipped()).containsExactly("3 MISSED 2026-01-05T09:00:00Z");
    }

    /** Returns whether this call was the one. */
    private boolean stepBackOnce() {
        boolean first = !stepped.getAndSet(true);
        if (first) {
            clock.step(ofMinutes(-10));
        }
        return first;
    }
}
