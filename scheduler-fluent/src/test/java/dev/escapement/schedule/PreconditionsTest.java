package dev.escapement.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class PreconditionsTest {
    private final Replay replay = new Replay(Instant.EPOCH);

    private void runAtNoon(UnaryOperator<Schedule<Void>> options) {
        options.apply(replay.schedule()
                        .named("job")
                        .at(Instant.parse("1970-01-01T12:00:00Z"))
                        .withExecutor(Runnable::run)
                        .whenLate(LateRuns.skipIfLaterThan(ofMinutes(1))))
                .start();
        replay.timer.advanceBy(ofDays(1));
    }

    private boolean takeAnHour(boolean answer) {
        replay.timer.stepWallClock(ofHours(1));
        return answer;
    }

    @Test
    void theClaimDecides() {
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> (name + time).equals("job1970-01-01T12:00:00Z")));
        assertThat(replay.runs).hasSize(1);
    }

    @Test
    void aLostClaimIsASkip() {
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> false));
        assertThat(replay.skips).extracting(Skip::reason).containsExactly(Skip.Reason.CLAIMED_ELSEWHERE);
    }

    @Test
    void aFailedClaimIsASkipWithItsCause() {
        IOException failure = new IOException("unreachable");
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> {
            throw failure;
        }));
        assertThat(replay.skips).extracting(Skip::reason).containsExactly(Skip.Reason.CLAIM_FAILED);
        assertThat(replay.skips.get(0).cause()).contains(failure);
    }

    @Test
    void aSlowClaimCanMakeTheRunTooLate() {
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> takeAnHour(true)));
        assertThat(replay.skips).extracting(Skip::reason).containsExactly(Skip.Reason.TOO_LATE);
    }

    @Test
    void slowExclusionsCanTooAndThenNothingIsClaimed() {
        runAtNoon(
                schedule -> schedule.withExclusions(clock -> takeAnHour(false)).claimedBy((name, time) -> false));
        assertThat(replay.skips).extracting(Skip::reason).containsExactly(Skip.Reason.TOO_LATE);
    }

    @Test
    void exclusionsThatCancelTheScheduleStopItsRun() {
        runAtNoon(schedule -> schedule.withExclusions(clock -> {
            replay.scheduler.cancelAll();
            return false;
        }));
        assertThat(replay.runs).isEmpty();
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.CANCELLED);
    }

    @Test
    void aClaimThatIsWonDuringACancellationHasItsRun() {
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> {
            replay.scheduler.cancelAll();
            return true;
        }));
        assertThat(replay.runs).hasSize(1);
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.CANCELLED);
    }

    @Test
    void aClaimThatIsWonAndThenPutOffIsReportedIfTheScheduleEnds() {
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> {
            replay.timer.stepWallClock(ofDays(-2));
            return true;
        }));
        replay.scheduler.cancelAll();
        assertThat(replay.runs).isEmpty();
        assertThat(replay.skipped()).containsExactly("1 CLAIM_FAILED 1970-01-01T12:00:00Z");
    }

    @Test
    void aScheduleThatIsCancelledFirstAsksForNoClaim() {
        AtomicInteger claims = new AtomicInteger();
        runAtNoon(schedule -> schedule.claimedBy((name, time) -> claims.incrementAndGet() > 0)
                .withExclusions(clock -> {
                    replay.scheduler.cancelAll();
                    return false;
                }));
        assertThat(claims).hasValue(0);
    }
}
