package dev.escapement.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.PolledTimer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trouble that passes never ends a schedule or leaves it silent: each due run is run or reported, once. */
class PassingTroubleTest {
    private final Replay replay = new Replay(Instant.EPOCH);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTimerAtItsLimitDelaysNoRun(boolean byWallClock) {
        PolledTimer timer = PolledTimer.builder()
                .clock(replay.timer::nanoTime)
                .maxPending(3)
                .build();
        List<Future<?>> burst = new ArrayList<>();
        Schedule<Void> schedule = new ScheduledExecutorServiceScheduler(timer, replay.timer.clock())
                .scheduleWithRun(run -> {
                    replay.runs.add(run);
                    while (run.number() == 1 && timer.pendingCount() < 3) {
                        burst.add(timer.schedule(() -> {}, 1, HOURS));
                    }
                })
                .repeat(ofMillis(70), 10)
                .withExecutionListener(replay);
        ScheduleHandle<Void> handle = (byWallClock ? schedule.aligned() : schedule).start();
        try (CapturedLog log = new CapturedLog()) {
            while (!handle.isDone()) {
                replay.timer.advanceBy(Duration.ofNanos(timer.nanosToNextDeadline()));
                timer.poll(1);
                if (handle.runCount() == 6) {
                    burst.forEach(future -> future.cancel(false));
                }
            }
            assertThat(log.text()).contains("held up by", "maxPending(3)");
        }
        assertThat(replay.started()).hasSize(10).isEqualTo(replay.scheduled());
        assertThat(replay.endReason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
    }

    @Test
    void aStartThatTheTimerRefusesLeavesNothingBehind() {
        PolledTimer timer = PolledTimer.builder().maxPending(1).build();
        Future<?> other = timer.schedule(() -> {}, 1, HOURS);
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
        Schedule<Void> plain = scheduler.schedule(() -> {});
        Schedule<Void> daily = scheduler.schedule(() -> {}).at(LocalTime.NOON);
        assertThatThrownBy(plain::start).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(daily::start).isInstanceOf(RejectedExecutionException.class);
        assertThat(scheduler.liveSchedules()).isEmpty();
        other.cancel(false);
        ScheduleHandle<Void> handle = plain.start();
        timer.poll(10);
        assertThat(handle.runCount()).isOne();
    }

    @Test
    void aForeignExecutorThatRefusesForAWhileIsTriedAgain() {
        AtomicInteger refusals = new AtomicInteger();
        ScheduledExecutorService executor = new ScheduledThreadPoolExecutor(1) {
            @Override
            public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
                if (refusals.getAndDecrement() > 0) {
                    throw new RejectedExecutionException("full");
                }
                return super.schedule(task, delay, unit);
            }
        };
        ScheduleHandle<Void> handle = new ScheduledExecutorServiceScheduler(executor)
                .scheduleWithRun(run -> refusals.set(run.number() == 1 ? 2 : 0))
                .repeat(ofMillis(1), 3)
                .start();
        assertThat(handle.completion().join().reason()).isEqualTo(ScheduleEnd.Reason.COMPLETED);
        assertThat(handle.runCount()).isEqualTo(3);
        executor.shutdownNow();
    }

    @Test
    void aManagedExecutorThatHidesItsLifeCycleWorks() {
        AtomicInteger asked = new AtomicInteger();
        ScheduledExecutorService managed = new ScheduledThreadPoolExecutor(1) {
            @Override
            public boolean isShutdown() {
                // The JDK's executor asks itself too.
                if (StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .getCallerClass()
                        .getName()
                        .startsWith("dev.")) {
                    asked.incrementAndGet();
                    throw new IllegalStateException("Lifecycle operation not supported");
                }
                return super.isShutdown();
            }
        };
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(managed);
        assertThat(scheduler
                        .schedule(() -> {})
                        .repeat(ofMillis(1), 2)
                        .aligned()
                        .start()
                        .completion()
                        .join()
                        .reason())
                .isEqualTo(ScheduleEnd.Reason.COMPLETED);
        ScheduleHandle<Void> far =
                scheduler.schedule(() -> {}).delay(ofHours(1)).start();
        assertThat(far.cancel()).isTrue();
        assertThat(far.completion()).isCompleted();
        assertThat(asked).hasPositiveValue();
        managed.shutdownNow();
    }

    /** Each reading of the clock, and each call of a rule, stands for an allocation that may fail. */
    @Test
    void whereverMemoryRunsOutEachRunIsMadeOrReportedOnce() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Replay day = new Replay(Instant.EPOCH);
            AtomicBoolean troubled = new AtomicBoolean();
            BooleanSupplier allocate = () -> {
                if (troubled.get() && random.nextInt(4) == 0) {
                    throw new OutOfMemoryError("on purpose");
                }
                return true;
            };
            Clock clock = new SteppedClock(day.timer.clock()) {
                @Override
                public Instant instant() {
                    return allocate.getAsBoolean() ? super.instant() : Instant.MIN;
                }
            };
            Scheduler scheduler = new ScheduledExecutorServiceScheduler(day.timer, clock);
            List<ScheduleHandle<Void>> handles = new ArrayList<>();
            for (int kind = 0; kind < 4; kind++) {
                Schedule<Void> schedule = scheduler
                        .scheduleWithRun(day.runs::add)
                        .withExecutionListener(day)
                        .repeatIndefinitely(ofMillis(30))
                        .delay(ofMillis(30))
                        .until(Instant.ofEpochMilli(600));
                switch (kind) {
                    case 0 -> schedule.on(DateRule.of("any day", date -> allocate.getAsBoolean()));
                    case 1 -> schedule.aligned().withExecutor(Runnable::run);
                    case 2 -> schedule.aligned().withExclusions(time -> !allocate.getAsBoolean());
                    default -> schedule.whenLate(LateRuns.catchUp());
                }
                handles.add(schedule.start());
            }
            troubled.set(true);
            day.timer.advanceBy(ofMillis(700));
            troubled.set(false);
            day.timer.advanceBy(ofSeconds(1));
            for (ScheduleHandle<Void> handle : handles) {
                assertThat(ledger(day, handle))
                        .as("seed %d, %s", seed, handle)
                        .isEqualTo(LongStream.rangeClosed(1, 20)
                                .mapToObj(beat -> Instant.ofEpochMilli(30 * beat))
                                .toList());
            }
            assertThat(day.ends).extracting(ScheduleEnd::reason).hasSize(4).containsOnly(ScheduleEnd.Reason.COMPLETED);
        }
    }

    private static List<Instant> ledger(Replay day, ScheduleHandle<Void> handle) {
        return Stream.concat(
                        day.runs.stream()
                                .filter(run -> run.handle().equals(handle))
                                .map(Run::scheduledTime),
                        day.skips.stream()
                                .filter(skip -> skip.handle().equals(handle))
                                .flatMap(skip -> LongStream.range(0, skip.count())
                                        .mapToObj(i -> skip.scheduledTime().plusMillis(30 * i))))
                .sorted()
                .toList();
    }

    @Test
    void aJdkPoolThatIsLeftWithNoThreadIsPromptedToStartOne() {
        AtomicBoolean full = new AtomicBoolean(true);
        ScheduledExecutorService executor =
                Executors.newSingleThreadScheduledExecutor(task -> full.get() ? null : new Thread(task));
        try {
            ScheduleHandle<Void> handle = new ScheduledExecutorServiceScheduler(executor)
                    .schedule(() -> {})
                    .start();
            full.set(false);
            Eventually.until(handle::isDone);
            assertThat(handle.runCount()).isOne();
        } finally {
            executor.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"timer", "JDK"})
    @Tag("slow")
    void aHeapThatIsReallyFullStopsNeitherAScheduleNorTheWatchForSteps(String executor) {
        assertThat(Forked.java(List.of("-Xmx32m", "-XX:+UseSerialGC"), FullHeap.class, executor)
                        .success())
                .contains("carried on");
    }

    static final class FullHeap implements ExecutionListener {
        private static Object[] hoard;

        private final AtomicLong accounted = new AtomicLong();
        private final AtomicLong lastRunMs = new AtomicLong();
        private final AtomicLong firstRunMs = new AtomicLong();
        private final AtomicLong accountedAtLastRun = new AtomicLong();

        private static void fill() {
            for (int size = 1 << 16; size > 0; size >>= 1) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = hoard;
                        hoard = more;
                    }
                } catch (OutOfMemoryError full) {
                    // A smaller piece may still fit.
                }
            }
        }

        @Override
        public void onStart(Run run) {
            firstRunMs.compareAndSet(0, run.scheduledTime().toEpochMilli());
            lastRunMs.set(run.scheduledTime().toEpochMilli());
            accountedAtLastRun.set(accounted.incrementAndGet());
        }

        @Override
        public void onSkip(Skip skip) {
            accounted.addAndGet(firstRunMs.get() == 0 ? 0 : skip.count());
        }

        public static void main(String[] arguments) throws Exception {
            ScheduledExecutorService executor =
                    arguments[0].equals("JDK") ? new ScheduledThreadPoolExecutor(1) : new HashedWheelTimer();
            SteppedClock clock = new SteppedClock(Clock.systemUTC());
            Scheduler scheduler = new ScheduledExecutorServiceScheduler(executor, clock);
            FullHeap ledger = new FullHeap();
            ScheduleHandle<Void> ticks = scheduler
                    .schedule(() -> {})
                    .repeatIndefinitely(ofMillis(20))
                    .aligned()
                    .withExecutionListener(ledger)
                    .start();
            ScheduleHandle<Void> far = scheduler
                    .schedule(() -> {})
                    .at(clock.instant().plus(ofHours(1)))
                    .start();
            Eventually.until(() -> ticks.runCount() > 2);
            LockSupport.parkNanos(1);
            for (int round = 0; round < 3; round++) {
                fill();
                LockSupport.parkNanos(600_000_000);
                hoard = null;
            }
            long runs = ticks.runCount();
            Eventually.until(() -> ticks.runCount() > runs + 2);
            ticks.cancel();
            ticks.completion().join();
            clock.step(ofHours(1));
            far.completion().join();
            long due = (ledger.lastRunMs.get() - ledger.firstRunMs.get()) / 20 + 1;
            System.out.println(
                    far.runCount() == 1 && due == ledger.accountedAtLastRun.get()
                            ? "carried on"
                            : due + " due, " + ledger.accountedAtLastRun);
            executor.shutdownNow();
        }
    }
}
