package dev.escapement.timer.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

@SuppressWarnings("UnnecessaryLambda") // The tests compare the task by identity.
class ScheduledTaskTest {
    private final HandDriven driver = new HandDriven(true);
    private final Engine engine = driver.engine;
    private final List<Boolean> interrupts = new ArrayList<>();
    private final Runnable task = () -> interrupts.add(Thread.currentThread().isInterrupted());

    @Test
    void agreesWithTheModelOnTheDriversThread() {
        EngineModel.check(false);
    }

    @Test
    void agreesWithTheModelOnAnExecutor() {
        EngineModel.check(true);
    }

    /** A task whose claim completes a batch, which wakes the driver: there the intruder steps in. */
    private ScheduledTask<Void> withIntruderAfterTheClaim(Consumer<Future<?>> intruder) {
        ScheduledTask<Void> future = driver.schedule(task, 9);
        engine.admission.releasedOtherwise.value = InboxDrainer.BATCH - 1;
        driver.afterPush = () -> intruder.accept(future);
        return future;
    }

    @Test
    void aCancellationBetweenTheClaimAndTheRunPreventsTheRun() {
        ScheduledTask<Void> future = withIntruderAfterTheClaim(claimed -> claimed.cancel(true));
        future.run();
        assertThat(interrupts).isEmpty();
        assertThat(future.isCancelled()).isTrue();
    }

    @Test
    void aStopBetweenTheClaimAndTheRunInterruptsThatRunAlone() {
        withIntruderAfterTheClaim(claimed -> engine.stop()).run();
        assertThat(interrupts).containsExactly(true);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void anInterruptThatIsNotTheTimersIsLeftToTheWorker() {
        driver.schedule(Thread.currentThread()::interrupt, 0).run();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aCancelledOrWithdrawnFutureLetsItsTaskGoAndAReturnedOneNamesItsState() {
        ScheduledTask<Void> cancelled = driver.schedule(task, 9);
        ScheduledTask<Void> withdrawn = driver.schedule(task, 9);
        ScheduledTask<Void> returned = driver.schedule(task, 9);
        assertThat(returned.toString()).isEqualTo("Timer[pending: " + task + "]");
        cancelled.cancel(false);
        withdrawn.withdraw();
        engine.stop();
        assertThat(Arrays.asList(cancelled.payload, withdrawn.payload)).containsOnlyNulls();
        assertThat(List.of(cancelled, returned)).hasToString("[Timer[cancelled], Timer[not run]]");
        assertThat(cancelled.drop()).isFalse();
    }

    @Test
    void aFutureSaysWhatBecameOfIt() {
        List<String> seen = new ArrayList<>();
        List<ScheduledTask<Void>> futures = new ArrayList<>();
        futures.add(driver.schedule(() -> seen.add(futures.get(0).toString()), 0));
        futures.add(driver.schedule(
                () -> {
                    throw new IllegalStateException();
                },
                0));
        futures.forEach(Runnable::run);
        assertThat(seen).containsExactly("Timer[running]");
        assertThat(futures).hasToString("[Timer[completed], Timer[failed]]");
    }

    @Test
    void futuresAreOrderedByTheirTimeWhicheverTheirTimer() {
        HandDriven ahead = new HandDriven(false);
        ahead.nowNs = 100;
        ScheduledTask<Void> inSeven = driver.schedule(task, 7);
        ScheduledTask<Void> inFive = ahead.schedule(task, 105);
        assertThat(inFive.getDelay(NANOSECONDS)).isEqualTo(5);
        assertThat(List.of(
                        inSeven.compareTo(inFive),
                        inSeven.compareTo(driver.schedule(task, 8)),
                        inSeven.compareTo(driver.schedule(task, 7))))
                .containsExactly(1, -1, 0);
    }

    @Test
    void aTaskThatEndedOnAWorkerIsForgottenWithinASecond() {
        driver.schedule(task, 0);
        driver.startNextDue();
        driver.goToSleep();
        driver.handedOff.remove().run();
        assertThat(driver.wakeAtNs).isEqualTo(SECONDS.toNanos(1));
        driver.nowNs = driver.wakeAtNs;
        driver.goToSleep();
        assertThat(engine.timers.placements.inFlight.size()).isZero();
        assertThat(driver.wakeAtNs).isEqualTo(Nanos.NEVER);
    }

    @Test
    void aPeriodicTaskThatIsArmedAgainWhileStillInTheInboxWakesTheDriver() {
        ScheduledTask<Void> future = engine.submit(new PeriodicTask(engine, task, 50, 5, false));
        driver.goToSleep();
        future.run();
        assertThat(driver.wakeAtNs).isEqualTo(5);
    }
}
