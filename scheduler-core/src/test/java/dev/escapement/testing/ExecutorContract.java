package dev.escapement.testing;

import static dev.escapement.testing.Eventually.LIMIT_SECONDS;
import static dev.escapement.testing.Eventually.await;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.timer.TimerService;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a one-thread {@link ScheduledExecutorService} must do. It also runs on the JDK's, which proves the suite. */
public abstract class ExecutorContract {
    private static final Runnable NOTHING = ExecutorContract::doNothing;

    private final CountDownLatch release = new CountDownLatch(1);
    private ScheduledExecutorService timer;

    protected abstract ScheduledExecutorService newTimer();

    protected long pending(ScheduledExecutorService executor) {
        return ((TimerService) executor).pendingCount();
    }

    @BeforeEach
    void start() {
        timer = newTimer();
    }

    @AfterEach
    void stop() throws InterruptedException {
        release.countDown();
        timer.shutdownNow();
        assertTerminates();
    }

    private static void doNothing() {}

    private void assertTerminates() throws InterruptedException {
        assertThat(timer.awaitTermination(LIMIT_SECONDS, SECONDS)).isTrue();
        assertThat(timer.isTerminated()).isTrue();
    }

    /** Occupies the thread, deaf to interrupts, until {@link #release}. */
    private Future<?> block() {
        CountDownLatch started = new CountDownLatch(1);
        Future<?> future = timer.submit(() -> {
            started.countDown();
            await(release);
        });
        await(started);
        return future;
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0, 1, 50_000, 3_000_000, 25_000_000})
    void isNeverEarly(long delayNs) throws Exception {
        long before = System.nanoTime();
        long ran = timer.schedule(System::nanoTime, delayNs, NANOSECONDS).get();
        assertThat(ran - before).isGreaterThanOrEqualTo(Math.max(delayNs, 0));
    }

    @ParameterizedTest
    @EnumSource(TimeUnit.class)
    void theLongestDelayNeverRunsAndHidesNothing(TimeUnit unit) throws Exception {
        block();
        Future<String> overdue = timer.schedule(() -> "overdue", -1, unit);
        List<ScheduledFuture<?>> far = List.of(
                timer.schedule(NOTHING, Long.MAX_VALUE, unit),
                timer.schedule(NOTHING, 365, DAYS),
                timer.scheduleAtFixedRate(NOTHING, Long.MAX_VALUE, Long.MAX_VALUE, unit));
        AtomicInteger runs = new AtomicInteger();
        timer.scheduleAtFixedRate(runs::incrementAndGet, 0, Long.MAX_VALUE, unit);
        timer.scheduleWithFixedDelay(runs::incrementAndGet, 0, Long.MAX_VALUE, unit);
        release.countDown();

        assertThat(overdue.get()).isEqualTo("overdue");
        assertThat(timer.schedule(runs::get, 2, MILLISECONDS).get()).isEqualTo(2);
        for (ScheduledFuture<?> future : far) {
            assertThat(future.getDelay(DAYS)).isGreaterThan(363);
            assertThat(future.cancel(false)).isTrue();
        }
    }

    @Test
    void anEarlierTimerEndsTheWaitForALaterOne() throws Exception {
        timer.schedule(NOTHING, 1, HOURS);
        for (int i = 0; i < 50; i++) {
            int expected = i;
            assertThat(timer.schedule(() -> expected, i * 10L, MICROSECONDS).get())
                    .isEqualTo(i);
        }
    }

    @Test
    void equalDelaysAndExecuteCallsKeepTheirOrder() throws Exception {
        List<Integer> executed = new ArrayList<>();
        List<Integer> delayed = new ArrayList<>();
        for (int i = 0; i < 3_000; i++) {
            int number = i;
            timer.execute(() -> executed.add(number));
            timer.schedule(() -> delayed.add(number), 2, MILLISECONDS);
        }
        timer.schedule(NOTHING, 2, MILLISECONDS).get();
        assertThat(executed).hasSize(3_000).isSorted();
        assertThat(delayed).hasSize(3_000).isSorted();
    }

    @Test
    void tasksRunInDeadlineOrder() throws Exception {
        block();
        Random random = new Random(7);
        List<Integer> order = new ArrayList<>();
        List<ScheduledFuture<?>> futures = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            int number = i;
            futures.add(timer.schedule(() -> order.add(number), random.nextInt(20_000), MICROSECONDS));
        }
        release.countDown();
        timer.schedule(NOTHING, 20, MILLISECONDS).get();
        assertThat(order.stream().<Delayed>map(futures::get).toList())
                .hasSize(2_000)
                .isSorted();
    }

    @Test
    void aFutureCarriesTheResultOrTheFailure() throws Exception {
        IOException failure = new IOException("no route");
        assertThat(timer.submit(NOTHING, "given").get()).isEqualTo("given");
        assertThat(timer.submit(NOTHING).get()).isNull();
        Future<?> failed = timer.submit(() -> {
            throw failure;
        });
        assertThatThrownBy(failed::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(failure);
        assertThat(failed.cancel(true)).isFalse();
        assertThat(failed.isCancelled()).isFalse();
    }

    @Test
    void getTimesOutIsInterruptibleAndHearsOfACancellation() {
        Future<?> far = timer.schedule(NOTHING, 1, HOURS);
        assertThatThrownBy(() -> far.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(far::get).isInstanceOf(InterruptedException.class);
        timer.schedule(() -> far.cancel(false), 5, MILLISECONDS);
        assertThatThrownBy(far::get).isInstanceOf(CancellationException.class);
        assertThat(far.isDone()).isTrue();
        assertThat(far.cancel(false)).isFalse();
    }

    @Test
    void badArgumentsAreRefused() {
        assertThatNullPointerException().isThrownBy(() -> timer.execute(null));
        assertThatNullPointerException().isThrownBy(() -> timer.submit(null, "result"));
        assertThatNullPointerException().isThrownBy(() -> timer.schedule(NOTHING, 1, null));
        assertThatNullPointerException().isThrownBy(() -> timer.scheduleAtFixedRate(null, 1, 1, SECONDS));
        assertThatIllegalArgumentException().isThrownBy(() -> timer.scheduleAtFixedRate(NOTHING, 0, 0, SECONDS));
        assertThatIllegalArgumentException().isThrownBy(() -> timer.scheduleWithFixedDelay(NOTHING, 0, -1, SECONDS));
        assertThatIllegalArgumentException().isThrownBy(() -> timer.invokeAny(List.<Callable<String>>of()));
        assertThat(pending(timer)).isZero();
    }

    @Test
    void cancellingDueTasksBehindABlockedOneLeavesNonePending() throws Exception {
        block();
        AtomicInteger runs = new AtomicInteger();
        List<Future<Integer>> due = Stream.generate(() -> timer.submit(runs::incrementAndGet))
                .limit(5)
                .toList();
        assertThat(pending(timer)).isEqualTo(5);
        due.forEach(future -> future.cancel(false));
        assertThat(pending(timer)).isZero();
        release.countDown();
        assertThat(timer.submit(runs::get).get()).isZero();
    }

    @Test
    void aCancelledTaskCanBeCollectedWhileTheThreadSleeps() throws Exception {
        timer.schedule(NOTHING, 1, HOURS);
        Runnable task = new AtomicInteger()::incrementAndGet;
        WeakReference<Runnable> reference = new WeakReference<>(task);
        Future<?> future = timer.schedule(task, 2, HOURS);
        timer.submit(NOTHING).get();
        task = null;
        future.cancel(false);
        Eventually.collected(reference);
        assertThat(future.isCancelled()).isTrue();
    }

    @Test
    void cancelInterruptsTheRunningTaskAndNotTheNext() throws Exception {
        for (int i = 0; i < 100; i++) {
            CountDownLatch started = new CountDownLatch(1);
            Future<?> running = timer.submit(() -> {
                started.countDown();
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
            });
            Future<Boolean> next = timer.submit(() -> Thread.currentThread().isInterrupted());
            await(started);
            assertThat(running.cancel(true)).isTrue();
            assertThat(next.get()).isFalse();
        }
    }

    @Test
    void anErrorOrALeftoverInterruptHarmsNoOtherTask() throws Exception {
        timer.execute(() -> {
            throw new StackOverflowError("on purpose");
        });
        timer.execute(() -> Thread.currentThread().interrupt());
        assertThat(timer.submit(() -> Thread.currentThread().isInterrupted()).get())
                .isFalse();
    }

    @Test
    void aTaskThatResubmitsItselfStarvesNoTimer() throws Exception {
        AtomicBoolean fired = new AtomicBoolean();
        timer.execute(new Runnable() {
            @Override
            public void run() {
                if (!fired.get()) {
                    timer.schedule(this, -1, DAYS);
                }
            }
        });
        assertThat(timer.schedule(() -> fired.getAndSet(true), 5, MILLISECONDS).get())
                .isFalse();
    }

    @Test
    void aFixedRateIsMeasuredFromTheFirstDeadline() throws Exception {
        block();
        AtomicInteger runs = new AtomicInteger();
        long before = System.nanoTime();
        timer.scheduleAtFixedRate(runs::incrementAndGet, 0, 1, MILLISECONDS);
        // However late the thread is, the runs due before this one come first, unless the rate drifts.
        Future<Integer> counted = timer.schedule(runs::get, 20_500, MICROSECONDS);
        Eventually.until(() -> System.nanoTime() - before > 10_000_000);
        release.countDown();
        assertThat(counted.get()).isGreaterThanOrEqualTo(21);
        int total = runs.get();
        assertThat(System.nanoTime() - before).isGreaterThanOrEqualTo((total - 1) * 1_000_000L);
    }

    @Test
    void aFixedDelayIsMeasuredFromTheEndOfARun() throws Exception {
        BlockingQueue<Long> times = new LinkedBlockingQueue<>();
        timer.scheduleWithFixedDelay(
                () -> {
                    times.add(System.nanoTime());
                    LockSupport.parkNanos(3_000_000);
                    times.add(System.nanoTime());
                },
                0,
                2,
                MILLISECONDS);
        times.take();
        for (int i = 0; i < 3; i++) {
            long ended = times.take();
            assertThat(times.take() - ended).isGreaterThanOrEqualTo(2_000_000);
        }
    }

    @Test
    void aPeriodicTaskThatThrowsEnds() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        Future<?> periodic = timer.scheduleAtFixedRate(
                () -> {
                    if (runs.incrementAndGet() == 3) {
                        throw new IllegalStateException("third run");
                    }
                },
                0,
                100,
                MICROSECONDS);
        assertThatThrownBy(periodic::get).hasRootCauseMessage("third run");
        assertThat(timer.schedule(runs::get, 2, MILLISECONDS).get()).isEqualTo(3);
        assertThat(pending(timer)).isZero();
    }

    @Test
    void aPeriodicTaskCanCancelItself() throws Exception {
        block();
        AtomicInteger runs = new AtomicInteger();
        AtomicReference<Future<?>> self = new AtomicReference<>();
        self.set(timer.scheduleAtFixedRate(() -> runs.addAndGet(self.get().cancel(true) ? 1 : 10), 0, 1, NANOSECONDS));
        release.countDown();
        assertThat(timer.schedule(runs::get, 2, MILLISECONDS).get()).isEqualTo(1);
    }

    @Test
    void shutdownRunsDelayedTasksAndCancelsPeriodicOnes() throws Exception {
        block();
        Future<String> delayed = timer.schedule(() -> "ran", 5, MILLISECONDS);
        Future<?> periodic = timer.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        Future<?> far = timer.schedule(NOTHING, 1, HOURS);
        timer.shutdown();

        assertThat(timer.isShutdown()).isTrue();
        assertThat(periodic.isCancelled()).isTrue();
        assertThatThrownBy(() -> timer.execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        release.countDown();
        assertThat(delayed.get()).isEqualTo("ran");
        assertThat(timer.awaitTermination(5, MILLISECONDS)).isFalse();
        far.cancel(false);
        assertTerminates();
    }

    @Test
    void shutdownNowReturnsExactlyTheUnstartedTasksWhileOneIgnoresItsInterrupt() throws Exception {
        Future<?> running = block();
        List<Future<?>> unstarted = List.of(
                timer.submit(NOTHING),
                timer.schedule(NOTHING, 1, HOURS),
                timer.scheduleAtFixedRate(NOTHING, 0, 1, HOURS));
        timer.schedule(NOTHING, 1, HOURS).cancel(false);

        assertThat(List.<Object>copyOf(timer.shutdownNow())).containsExactlyInAnyOrderElementsOf(unstarted);
        assertThat(timer.isTerminated()).isFalse();
        release.countDown();
        assertTerminates();
        assertThat(running.get()).isNull();
        assertThat(unstarted).noneMatch(Future::isDone);
        assertThat(timer.shutdownNow()).isEmpty();
    }

    @Test
    void shutdownNowInterruptsTheRunningTask() {
        CountDownLatch started = new CountDownLatch(1);
        Future<?> running = timer.submit(() -> {
            started.countDown();
            return release.await(1, HOURS);
        });
        await(started);
        timer.shutdownNow();
        assertThatThrownBy(running::get).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void aTaskCanShutItsOwnExecutorDown() throws Exception {
        timer.schedule(NOTHING, 1, HOURS);
        Future<List<Runnable>> returned = timer.submit(() -> {
            timer.shutdown();
            return timer.shutdownNow();
        });
        assertThat(returned.get()).hasSize(1);
        assertTerminates();
    }

    @Test
    void aFutureIsOrderedAgainstAForeignDelayed() {
        record Foreign(long hours) implements Delayed {
            @Override
            public long getDelay(TimeUnit unit) {
                return unit.convert(hours, HOURS);
            }

            @Override
            public int compareTo(Delayed other) {
                return Long.compare(hours, other.getDelay(HOURS));
            }
        }
        ScheduledFuture<?> future = timer.schedule(NOTHING, 2, HOURS);
        assertThat(future.compareTo(new Foreign(1))).isPositive();
        assertThat(future.compareTo(new Foreign(3))).isNegative();
    }

    @Test
    void invokeAllWaitsForEveryTask() throws Exception {
        List<Future<Integer>> futures = timer.invokeAll(List.of(() -> 1, () -> Integer.valueOf("two"), () -> 3));
        assertThat(futures).allMatch(Future::isDone).noneMatch(Future::isCancelled);
        assertThat(futures.get(2).get()).isEqualTo(3);
    }

    @Test
    void aTimedInvokeAllCancelsTheStragglers() throws Exception {
        Callable<Boolean> stuck = () -> release.await(1, HOURS);
        assertThat(timer.invokeAll(List.of(stuck, stuck, stuck), 10, MILLISECONDS))
                .hasSize(3)
                .allMatch(Future::isCancelled);
        assertThat(timer.invokeAll(List.of(stuck), Long.MIN_VALUE, DAYS))
                .hasSize(1)
                .allMatch(Future::isCancelled);
    }

    @Test
    void invokeAnyGivesTheFirstSuccessOrElseAFailure() throws Exception {
        Callable<Integer> failing = () -> Integer.valueOf("one");
        Callable<Integer> stuck = () -> release.await(1, HOURS) ? 0 : -1;
        assertThat(timer.invokeAny(List.of(failing, () -> 2, stuck))).isEqualTo(2);
        assertThatThrownBy(() -> timer.invokeAny(List.of(failing, failing)))
                .hasCauseInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> timer.invokeAny(List.of(stuck), 5, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
    }
}
