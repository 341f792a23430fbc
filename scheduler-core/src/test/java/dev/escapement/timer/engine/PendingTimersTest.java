package dev.escapement.timer.engine;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The work that is done while nothing is due. */
@SuppressWarnings("UnnecessaryLambda") // The tests compare the task by identity.
class PendingTimersTest {
    private static final long FAR_NS = HOURS.toNanos(1);
    private static final Runnable NOTHING = () -> {};

    private final HandDriven driver = new HandDriven(false);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void agreesWithTheModel(boolean withExecutor) {
        EngineModel.check(withExecutor);
    }

    private void scheduleOutOfOrder(int count) {
        for (int i = 0; i < count; i++) {
            driver.schedule(NOTHING, FAR_NS + 1 + i * 37L % count);
        }
    }

    @Test
    void anIdleDriverSortsSecondsAheadWithALeadThatGrowsWithTheNumberPending() {
        scheduleOutOfOrder(500);
        driver.goToSleep();
        long firstNs = FAR_NS + 1;
        assertThat(driver.wakeAtNs)
                .isEqualTo(firstNs - PendingTimers.IDLE_SORT_LEAD_NS - 500 * PendingTimers.SORT_LEAD_PER_ENTRY_NS);

        driver.nowNs = driver.wakeAtNs;
        assertThat(driver.goToSleep()).isGreaterThan(1);
        assertThat(driver.wakeAtNs).isEqualTo(firstNs);
        assertThat(driver.engine.nextDueNs()).isEqualTo(firstNs);
    }

    @Test
    void inHeavyTrafficSortingWaitsUntilJustAhead() {
        driver.nowNs = FAR_NS - SECONDS.toNanos(1);
        scheduleOutOfOrder(InboxDrainer.BATCH);
        driver.goToSleep();
        assertThat(driver.engine.nextDueNs()).isEqualTo(Nanos.NEVER);

        driver.nowNs = FAR_NS - PendingTimers.BUSY_SORT_LEAD_NS;
        scheduleOutOfOrder(InboxDrainer.BATCH);
        driver.goToSleep();
        assertThat(driver.engine.nextDueNs()).isEqualTo(FAR_NS + 1);
    }

    @Test
    void cancelledTimersAreSweptUntilTheyAreAFractionOfTheLiveOnes() {
        int live = 8 * InboxDrainer.BATCH;
        List<Future<?>> doomed = new ArrayList<>();
        for (int i = 0; i < live; i++) {
            driver.schedule(NOTHING, FAR_NS);
            doomed.add(driver.schedule(NOTHING, FAR_NS));
        }
        driver.goToSleep();
        doomed.forEach(future -> future.cancel(false));
        driver.nowNs = driver.wakeAtNs;
        driver.goToSleep();
        int allowed = live + live / 4 + Placements.STALE_ALLOWANCE;
        assertThat((int) driver.wheelSize()).isBetween(allowed - 64, allowed);
    }

    @Test
    void anAlarmThatIsMovedBehindItsNeighbourAfterBothWereMadeReadyRunsInItsNewPlace() {
        AlarmEntry alarm = new AlarmEntry(driver.engine);
        Runnable moved = () -> {};
        Runnable last = () -> {};
        alarm.set(moved, 1);
        Future<?> cancelled = driver.schedule(NOTHING, 2);
        driver.schedule(NOTHING, 3);
        driver.schedule(last, 5);
        driver.goToSleep();
        alarm.set(moved, 4);
        cancelled.cancel(false);
        driver.nowNs = 5;
        assertThat(Stream.generate(driver::startNextDue).limit(4)).containsExactly(NOTHING, moved, last, null);
    }

    @Test
    void aBacklogThatIsNotEarlierDoesNotDelayATimerThatIsDue() {
        driver.schedule(NOTHING, 5);
        driver.goToSleep();
        driver.schedule(() -> {}, 5);
        driver.nowNs = 5;
        assertThat(driver.startNextDue()).isSameAs(NOTHING);
        assertThat(driver.wheelSize()).isOne();
    }

    @Test
    void whileThereIsWorkToDoAheadTheDriverIsToldToComeStraightBack() {
        driver.nowNs = FAR_NS - 1_000;
        scheduleOutOfOrder(500);
        Set<Long> answers = new HashSet<>();
        while (driver.engine.nextDueNs() == Nanos.NEVER) {
            answers.add(driver.engine.prepare(driver.nowNs));
        }
        assertThat(answers).containsOnly(driver.nowNs, FAR_NS + 1);
    }

    @Test
    void aLongRunOfMovedAlarmsIsPlacedAfreshInSteps() {
        List<AlarmEntry> alarms =
                Stream.generate(() -> new AlarmEntry(driver.engine)).limit(200).toList();
        alarms.forEach(alarm -> alarm.set(NOTHING, 5));
        driver.goToSleep();
        alarms.forEach(alarm -> alarm.set(NOTHING, FAR_NS));
        assertThat(driver.goToSleep()).isBetween(3, 5);
        assertThat(driver.wakeAtNs).isEqualTo(FAR_NS);
    }

    @Test
    void aProducerThatClearsABacklogSweepsAndThenWakesTheDriver() {
        int count = InboxDrainer.MAX_UNANSWERED_BATCHES * InboxDrainer.BATCH;
        List<? extends Future<?>> futures = Stream.generate(() -> driver.schedule(NOTHING, FAR_NS))
                .limit(count + InboxDrainer.BATCH)
                .toList();
        driver.goToSleep();
        futures.subList(0, count).forEach(future -> future.cancel(false));
        assertThat(driver.wheelSize()).isLessThan(3L * InboxDrainer.BATCH);
        assertThat(driver.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @Test
    void tasksThatEndOnWorkersAreSweptEvenIfTheDriverIsNeverIdle() {
        HandDriven busy = new HandDriven(true);
        for (int i = 0; i < 1_000; i++) {
            busy.schedule(NOTHING, 0);
            busy.startNextDue();
            assertThat(busy.startNextDue()).isNull();
            busy.handedOff.remove().run();
        }
        assertThat(busy.engine.timers.placements.inFlight.size()).isLessThan(16);
    }

    @Test
    void aSweepOfTheTasksInFlightComesOnceASecondAndEnds() {
        HandDriven slow = new HandDriven(true);
        slow.schedule(NOTHING, 0);
        slow.startNextDue();
        slow.goToSleep();
        slow.nowNs = slow.wakeAtNs;
        assertThat(Stream.generate(() -> slow.engine.prepare(slow.nowNs)).limit(3))
                .containsExactly(slow.nowNs, slow.nowNs, 2 * Placements.RETENTION_NS);
    }

    @Test
    void aPeriodicTaskHasOnePlaceHoweverOftenItIsRunByHand() {
        ScheduledTask<Void> periodic =
                driver.engine.submit(new PeriodicTask(driver.engine, NOTHING, FAR_NS, FAR_NS, true));
        for (int i = 0; i < 3; i++) {
            driver.goToSleep();
            periodic.run();
        }
        driver.goToSleep();
        assertThat(driver.engine.timers.placements.periodicTickets.validCount()).isOne();
    }
}
