package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An alarm's steps, one at a time. */
@SuppressWarnings("UnnecessaryLambda") // The tests compare the task by identity.
class AlarmEntryTest {
    private final List<Long> runsNs = new ArrayList<>();
    private HandDriven driver;
    private AlarmEntry alarm;
    private Runnable inside = () -> {};
    private final Runnable task = () -> {
        runsNs.add(driver.nowNs);
        inside.run();
    };

    private void setAtTen(boolean withExecutor) {
        driver = new HandDriven(withExecutor);
        alarm = new AlarmEntry(driver.engine, 1_000, task);
        alarm.setAt(1_010);
        driver.goToSleep();
    }

    private void pollAt(long nowNs) {
        driver.nowNs = nowNs;
        driver.startNextDue();
    }

    private void runAt(long nowNs) {
        pollAt(nowNs);
        Optional.ofNullable(driver.handedOff.poll()).ifPresent(Runnable::run);
    }

    @Test
    void onlyAMoveToEarlierWakesTheDriver() {
        setAtTen(false);
        assertThat(driver.engine.peek(10)).isSameAs(task);
        driver.wakeAtNs = Nanos.NEVER;
        alarm.setAt(1_010);
        alarm.setAt(1_020);
        assertThat(driver.wakeAtNs).isEqualTo(Nanos.NEVER);
        alarm.setAt(1_008);
        assertThat(driver.wakeAtNs).isEqualTo(8);
        alarm.setAt(1_006);
        assertThat(driver.wakeAtNs).isEqualTo(6);
        assertThat(alarm).hasToString("Alarm[set: " + task + "]");
    }

    @Test
    void aCancelledAlarmLeavesTheWheelAndCountsTowardsABatch() {
        setAtTen(false);
        assertThat(alarm.cancel()).isTrue();
        driver.goToSleep();
        assertThat(alarm.isLinked()).isFalse();
        assertThat(alarm).hasToString("Alarm[not set: " + task + "]");
        for (int i = 0; i < Admission.BATCH; i++) {
            new AlarmEntry(driver.engine, 0, task).setAt(50);
        }
        assertThat(driver.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void setFromItsOwnRunItRunsAgainAndNeverOverlaps(boolean withExecutor) {
        setAtTen(withExecutor);
        inside = () -> {
            alarm.setAfter(0, SECONDS);
            inside = () -> {};
            if (withExecutor) {
                assertThat(driver.startNextDue()).isNull();
            }
        };
        runAt(10);
        runAt(11);
        runAt(12);
        assertThat(runsNs).containsExactly(10L, 11L);
        assertThat(driver.reported).isEmpty();
    }

    @Test
    void inTheExecutorsQueueItCanBeMovedAndThenCancelled() {
        setAtTen(true);
        pollAt(10);
        alarm.setAt(1_011);
        driver.goToSleep();
        driver.handedOff.remove().run();
        assertThat(driver.wakeAtNs).isEqualTo(11);
        pollAt(11);
        assertThat(alarm.cancel()).isTrue();
        driver.handedOff.remove().run();
        assertThat(runsNs).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStopFromItsRunInterruptsItAloneAndWaitsForIt(boolean withExecutor) {
        setAtTen(withExecutor);
        List<Boolean> seen = new ArrayList<>();
        inside = () -> {
            seen.add(driver.engine.isRunningTaskOn(new Thread(task)));
            driver.engine.stop();
            seen.addAll(List.of(
                    Thread.currentThread().isInterrupted(),
                    driver.engine.isRunningTaskOn(Thread.currentThread()),
                    driver.engine.isTerminated()));
        };
        runAt(10);
        assertThat(seen).containsExactly(false, true, true, false);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(driver.engine.isTerminated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shutDown", "stop", "abort"})
    void everyShutdownTakesItBackFromTheExecutor(String how) {
        setAtTen(true);
        pollAt(10);
        switch (how) {
            case "shutDown" -> driver.engine.shutDown();
            case "stop" -> assertThat(driver.engine.stop()).isEmpty();
            default -> driver.engine.abort(new InternalError());
        }
        assertThat(driver.engine.isTerminated()).isTrue();
        driver.handedOff.remove().run();
        assertThat(runsNs).isEmpty();
    }

    @Test
    void aRefusalAndAFailureAreEachCountedAndReported() {
        setAtTen(true);
        driver.refusing = true;
        driver.nowNs = 10;
        assertThat(driver.startNextDue()).isSameAs(task);
        assertThat(alarm.isSet()).isFalse();
        driver.refusing = false;
        inside = () -> {
            throw new IllegalStateException();
        };
        alarm.setAt(1_020);
        runAt(20);
        assertThat(driver.reported).containsExactly(task, task);
        assertThat(driver.engine.tally.snapshot(0).failed()).isEqualTo(2);
    }

    @Test
    void aSetterThatIsOvertakenByAnEarlierOneStillWakesTheDriver() {
        driver = new HandDriven(false);
        alarm = new AlarmEntry(driver.engine, 0, task);
        driver.afterPush = () -> {
            alarm.setAt(5);
            // As if the driver had answered that before the push, and found nothing.
            driver.wakeAtNs = Nanos.NEVER;
        };
        alarm.setAt(9);
        assertThat(driver.wakeAtNs).isEqualTo(5);
    }

    @Test
    void aRunOnAnExecutorWakesNobodyUnlessItSetsTheAlarmAgain() {
        setAtTen(true);
        pollAt(10);
        driver.goToSleep();
        driver.handedOff.remove().run();
        assertThat(driver.wakeAtNs).isEqualTo(Nanos.NEVER);
    }

    @Test
    void droppingItSaysWhetherItWasSet() {
        setAtTen(false);
        assertThat(alarm.waitsBeyond(0)).as("close() does not count alarms").isFalse();
        assertThat(List.of(alarm.drop(), alarm.drop())).containsExactly(true, false);
    }
}
