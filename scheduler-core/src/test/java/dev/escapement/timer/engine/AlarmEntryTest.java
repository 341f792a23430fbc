package dev.escapement.timer.engine;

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
        alarm = new AlarmEntry(driver.engine);
        alarm.set(task, 10);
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
        assertThat(driver.engine.fetchNextDue()).isSameAs(task);
        driver.wakeAtNs = Nanos.NEVER;
        alarm.set(task, 10);
        alarm.set(task, 20);
        assertThat(driver.wakeAtNs).isEqualTo(Nanos.NEVER);
        alarm.set(task, 8);
        assertThat(driver.wakeAtNs).isEqualTo(8);
        alarm.set(task, 6);
        assertThat(driver.wakeAtNs).isEqualTo(6);
    }

    @Test
    void aCancelledAlarmLeavesTheWheelAndCountsTowardsABatch() {
        setAtTen(false);
        assertThat(alarm.cancel(task)).isTrue();
        driver.goToSleep();
        assertThat(driver.wheelSize()).isZero();
        assertThat(alarm.peekTask()).isNull();
        for (int i = 0; i < InboxDrainer.BATCH; i++) {
            new AlarmEntry(driver.engine).set(task, 50);
        }
        assertThat(driver.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void setFromItsOwnRunItRunsAgainAndNeverOverlaps(boolean withExecutor) {
        setAtTen(withExecutor);
        inside = () -> {
            alarm.set(task, driver.nowNs);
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
        alarm.set(task, 11);
        driver.goToSleep();
        driver.handedOff.remove().run();
        assertThat(driver.wakeAtNs).isEqualTo(11);
        pollAt(11);
        assertThat(alarm.cancel(task)).isTrue();
        driver.handedOff.remove().run();
        assertThat(runsNs).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStopFromItsRunInterruptsItAloneAndWaitsForIt(boolean withExecutor) {
        setAtTen(withExecutor);
        List<Boolean> seen = new ArrayList<>();
        inside = () -> {
            seen.add(driver.isInUserCode(new Thread(task)));
            driver.engine.stop();
            seen.addAll(List.of(
                    Thread.currentThread().isInterrupted(),
                    driver.isInUserCode(Thread.currentThread()),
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
        alarm.set(task, 20);
        runAt(20);
        assertThat(driver.reported).containsExactly(task, task);
        assertThat(driver.engine.counters.failed()).isEqualTo(2);
    }

    @Test
    void onceItHasRunItTakesItsTurnInATie() {
        setAtTen(false);
        runAt(10);
        Runnable earlier = () -> {};
        driver.schedule(earlier, 20);
        alarm.set(task, 20);
        driver.nowNs = 20;
        assertThat(List.of(driver.startNextDue(), driver.startNextDue())).containsExactly(earlier, task);
    }

    @Test
    void foundRunningItLeavesNothingInFlightAfterwards() {
        setAtTen(false);
        inside = driver.engine::nextDeadlineNs;
        runAt(10);
        driver.goToSleep();
        assertThat(driver.engine.timers.placements.alarmTickets.validCount()).isZero();
    }

    @Test
    void movedLaterItIsLeftAloneUntilShortlyBeforeItsOldPlace() {
        setAtTen(false);
        long oldNs = SECONDS.toNanos(30);
        alarm.set(task, oldNs);
        driver.goToSleep();
        alarm.set(task, 2 * oldNs);
        assertThat(driver.startNextDue()).isNull();
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(oldNs - PendingTimers.MOVE_LEAD_NS);
        driver.nowNs = driver.wakeAtNs;
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(2 * oldNs);
    }

    @Test
    void aShutdownLetsGoOfItBehindATimerThatIsStillToRun() {
        setAtTen(false);
        driver.schedule(() -> {}, 5);
        driver.goToSleep();
        driver.engine.shutDown();
        assertThat(driver.wheelSize()).isOne();
        assertThat(driver.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @Test
    void aRunOnAnExecutorWakesNobodyUnlessItSetsTheAlarmAgain() {
        setAtTen(true);
        pollAt(10);
        driver.goToSleep();
        long plannedNs = driver.wakeAtNs;
        driver.handedOff.remove().run();
        assertThat(driver.wakeAtNs).isEqualTo(plannedNs);
    }

    @Test
    void closeDoesNotCountIt() {
        setAtTen(false);
        assertThat(alarm.waitsBeyond(0)).isFalse();
        assertThat(alarm.drop()).isFalse();
    }
}
