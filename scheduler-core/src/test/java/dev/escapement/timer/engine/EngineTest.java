package dev.escapement.timer.engine;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.timer.internal.Refusable;
import dev.escapement.timer.internal.TimerListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@SuppressWarnings("UnnecessaryLambda") // The tests compare the task by identity.
class EngineTest {
    private static final long FAR_NS = HOURS.toNanos(1);
    private static final Runnable NOTHING = () -> {};

    private final HandDriven driver = new HandDriven(false);
    private final Engine engine = driver.engine;

    @Test
    void agreesWithTheModel() {
        EngineModel.check(false);
    }

    @Test
    void aTaskThatAShutdownOvertakesIsWithdrawnAndRejected() {
        driver.afterPush = engine::shutDown;
        assertThatThrownBy(() -> driver.schedule(NOTHING, 0)).isInstanceOf(RejectedExecutionException.class);
        assertThat(engine.isTerminated()).isTrue();
    }

    @Test
    void aTaskThatHasRunByThenIsNotRejected() {
        driver.afterPush = () -> {
            driver.startNextDue();
            engine.shutDown();
        };
        assertThat(driver.schedule(NOTHING, 0).isDone()).isTrue();
    }

    @Test
    void aTaskThatHasBeenHandedOffByThenIsNotRejected() {
        HandDriven handing = new HandDriven(true);
        handing.afterPush = () -> {
            handing.startNextDue();
            handing.engine.shutDown();
        };
        Future<?> future = handing.schedule(NOTHING, 0);
        assertThat(handing.engine.isTerminated()).isFalse();
        handing.handedOff.remove().run();
        assertThat(future).isDone().isNotCancelled();
        assertThat(handing.engine.isTerminated()).isTrue();
    }

    @Test
    void aPeriodicTaskThatHasBeenHandedOffByThenIsCancelled() {
        HandDriven handing = new HandDriven(true);
        handing.afterPush = () -> {
            handing.startNextDue();
            handing.engine.shutDown();
        };
        Future<?> future = handing.engine.submit(new PeriodicTask(handing.engine, NOTHING, 0, 1, true));
        assertThat(future).isCancelled();
    }

    @Test
    void itKnowsItsDriversThreadAndItsExecutor() {
        engine.driveFrom(Thread.currentThread());
        assertThat(engine.isDriverThread()).isTrue();
        engine.driveFrom(new Thread(NOTHING));
        assertThat(engine.isDriverThread()).isFalse();
        Executor pool = Runnable::run;
        Engine handing = new Engine(driver, pool, TimerLog.LOGGING_HANDLER, 1);
        assertThat(List.of(handing.handsOff(), handing.handsOffTo(pool))).containsOnly(true);
        assertThat(List.of(engine.handsOff(), engine.handsOffTo(pool))).containsOnly(false);
    }

    @Test
    void onlyAFullBatchOfFarTimersOrOfCancellationsWakesTheDriver() {
        driver.schedule(NOTHING, FAR_NS / 2);
        driver.goToSleep();
        long plannedNs = driver.wakeAtNs;
        List<Future<?>> futures = new ArrayList<>();
        while (driver.wakeAtNs == plannedNs && futures.size() < 5_000) {
            futures.add(driver.schedule(NOTHING, FAR_NS));
        }
        assertThat(futures).hasSize(InboxDrainer.BATCH - 1);

        futures.add(driver.schedule(NOTHING, FAR_NS));
        driver.goToSleep();
        driver.nowNs = driver.wakeAtNs;
        driver.goToSleep();
        plannedNs = driver.wakeAtNs;
        int cancelled = 0;
        while (driver.wakeAtNs == plannedNs) {
            futures.get(cancelled++).cancel(false);
        }
        assertThat(cancelled).isEqualTo(InboxDrainer.BATCH);
    }

    @Test
    void listenersHearOfAnAbortAndATaskThatOneCancelsIsNotReturned() {
        Future<?> future = driver.schedule(NOTHING, FAR_NS);
        TimerListener cancelling = new TimerListener() {
            @Override
            public void onShutdown() {
                future.cancel(false);
            }
        };
        engine.listeners.add(cancelling);
        assertThat(engine.stop()).isEmpty();
        assertThat(future.isCancelled()).isTrue();

        Engine other = new HandDriven(false).engine;
        other.listeners.add(cancelling);
        other.abort(new InternalError());
        assertThat(other.listeners).isEmpty();
        assertThat(other.isTerminated()).isTrue();
    }

    @Test
    void preparingMakesTheFirstTaskReady() {
        driver.schedule(NOTHING, 50);
        assertThat(engine.needsAttentionBefore(50)).isFalse();
        assertThat(engine.needsAttentionBefore(51)).isTrue();
        driver.goToSleep();
        assertThat(engine.nextDueNs()).isEqualTo(50);
        assertThat(engine.fetchNextDue()).isSameAs(NOTHING);
        assertThat(List.of(engine.findDue(49), engine.findDue(50))).containsExactly(false, true);
    }

    @Test
    void aTimerThatAnotherThreadMovesToTheWheelStillGoesBeforeTheOneThatIsReady() {
        driver.schedule(() -> {}, 50);
        driver.goToSleep();
        driver.schedule(NOTHING, 40);
        assertThat(engine.nextDeadlineNs()).isEqualTo(40);
        driver.nowNs = 50;
        assertThat(driver.startNextDue()).isSameAs(NOTHING);
    }

    @Test
    void aWaitOfNoTimeIgnoresAnInterrupt() throws Exception {
        Thread.currentThread().interrupt();
        assertThat(engine.awaitTermination(0, SECONDS)).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aLimitedTimerCountsBatchesToo() {
        HandDriven limited = new HandDriven(false, 5_000);
        for (int i = 1; i < InboxDrainer.BATCH; i++) {
            limited.schedule(NOTHING, FAR_NS);
        }
        assertThat(limited.wakeAtNs).isEqualTo(FAR_NS);
        limited.schedule(NOTHING, FAR_NS);
        assertThat(limited.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @Test
    void theTerminationWakesTheDriver() {
        Future<?> last = driver.schedule(NOTHING, FAR_NS);
        engine.shutDown();
        driver.goToSleep();
        last.cancel(false);
        assertThat(driver.wakeAtNs).isEqualTo(Inbox.AT_ONCE);
    }

    @Test
    void aRejectionNamesItsCause() {
        HandDriven limited = new HandDriven(false, 1);
        limited.schedule(NOTHING, FAR_NS);
        assertThatThrownBy(() -> limited.schedule(NOTHING, 0)).hasMessageContaining("maxPending(1)");
        limited.engine.shutDown();
        assertThatThrownBy(() -> limited.schedule(NOTHING, 0)).hasMessageContaining("shut down");
    }

    @Test
    void aCancelledTimerIsPassedOverAndTheOneBehindItStaysReady() {
        Future<?> cancelled = driver.schedule(NOTHING, 5);
        driver.schedule(NOTHING, 6);
        driver.goToSleep();
        cancelled.cancel(false);
        assertThat(engine.startNextDue(6)).isFalse();
        assertThat(List.of(engine.isReady(5), engine.isReady(6))).containsExactly(false, true);
        assertThat(engine.startNextDue(6)).isTrue();
    }

    @Test
    void aRefusableTaskHearsOfItsRefusal() {
        AtomicInteger refusals = new AtomicInteger();
        record Task(AtomicInteger refusals) implements Runnable, Refusable {
            @Override
            public void run() {}

            @Override
            public void onRefused() {
                refusals.incrementAndGet();
            }
        }
        HandDriven full = new HandDriven(true);
        full.refusing = true;
        full.schedule(new Task(refusals), 0);
        full.startNextDue();
        assertThat(refusals).hasValue(1);
    }
}
