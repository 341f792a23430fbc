package dev.escapement.soak;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.LiveExchangeCalendar;
import dev.escapement.schedule.DateRule;
import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.LateRuns;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.Schedule;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import dev.escapement.schedule.Skip;
import dev.escapement.timer.HashedWheelTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Schedules that live through a timer at its limit, a busy pool, a reloading calendar, pauses and a full heap. Each keeps
 * a ledger in which every due run must be run or reported, once and in order.
 */
final class TroubledSchedules {
    private static final int SCHEDULES = 40;
    private static final int MAX_PENDING = 64;
    private static final long LENGTH_MS = 1_500;

    private final Ledger ledger;
    private final SplittableRandom random;
    private final ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(8));
    private final LiveExchangeCalendar calendar = LiveExchangeCalendar.of(alwaysOpen());
    private final List<ScheduleHandle<Void>> handles = new ArrayList<>();
    private Object @Nullable [] hoard;

    TroubledSchedules(Ledger ledger, SplittableRandom random) {
        this.ledger = ledger;
        this.random = random;
    }

    private static ExchangeCalendar alwaysOpen() {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        return Calendars.amend(Calendars.exchange("CRYPTO"))
                .covering(today.minusDays(2), today.plusDays(60))
                .buildExchange();
    }

    void run(boolean withExecutor) throws InterruptedException {
        ExecutorService workers = Executors.newFixedThreadPool(2);
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder()
                .maxPending(MAX_PENDING)
                .slowTaskThreshold(Duration.ofMinutes(1))
                .errorHandler((task, failure) -> {});
        try (HashedWheelTimer timer = (withExecutor ? builder.executor(workers) : builder).build()) {
            Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
            long firstMs = System.currentTimeMillis() + 50;
            for (int i = 0; i < SCHEDULES; i++) {
                handles.add(start(scheduler, firstMs, withExecutor));
            }
            while (System.currentTimeMillis() < firstMs + LENGTH_MS / 2) {
                trouble(timer);
            }
            if (!withExecutor) {
                fillHeap();
            }
            ledger.await(() -> handles.stream().allMatch(ScheduleHandle::isDone), "a troubled schedule fell silent");
        }
        for (ExecutorService executor : List.of(workers, pool)) {
            executor.shutdown();
            ledger.await(executor::isTerminated, "a pool did not terminate");
        }
    }

    private ScheduleHandle<Void> start(Scheduler scheduler, long firstMs, boolean heapStaysFree) {
        int intervalMs = random.nextInt(2, 20);
        Schedule<Void> schedule = scheduler
                .schedule(() -> {})
                .at(Instant.ofEpochMilli(firstMs))
                .repeatIndefinitely(Duration.ofMillis(intervalMs))
                .on(DateRule.businessDays(calendar))
                .until(Instant.ofEpochMilli(firstMs + LENGTH_MS))
                .whenLate(random.nextBoolean() ? LateRuns.catchUp() : LateRuns.runLatest())
                .withExecutionListener(new Account(firstMs, intervalMs));
        // A JDK pool's workers can die of a full heap with tasks in its queue, which no scheduler can know of.
        return (heapStaysFree && random.nextBoolean() ? schedule.withExecutor(pool) : schedule).start();
    }

    private void trouble(HashedWheelTimer timer) throws InterruptedException {
        List<Future<?>> burst = new ArrayList<>();
        ScheduleHandle<Void> paused = handles.get(random.nextInt(handles.size()));
        paused.pause();
        long endNanoTime = System.nanoTime() + MILLISECONDS.toNanos(random.nextInt(60));
        while (System.nanoTime() - endNanoTime < 0) {
            try {
                pool.execute(() -> LockSupport.parkNanos(200_000));
            } catch (RejectedExecutionException busy) {
                calendar.reload(alwaysOpen());
            }
            try {
                burst.add(timer.schedule(() -> {}, 1, HOURS));
            } catch (RejectedExecutionException full) {
                // It keeps trying, so that it takes the room that a wake-up leaves.
            }
        }
        burst.forEach(future -> future.cancel(false));
        paused.resume();
        Thread.sleep(random.nextInt(20));
    }

    @SuppressWarnings("UnusedVariable") // The hoard is only held.
    private void fillHeap() {
        LockSupport.parkNanos(1);
        for (int size = 1 << 24; size > 0; size >>= 2) {
            try {
                while (true) {
                    Object[] more = {hoard, new byte[size]};
                    hoard = more;
                }
            } catch (OutOfMemoryError full) {
                // A smaller piece may still fit.
            }
        }
        LockSupport.parkNanos(300_000_000);
        hoard = null;
    }

    /** It allocates nothing, so that it can keep count while the heap is full. */
    private final class Account implements ExecutionListener {
        private final long intervalMs;
        private final long lastMs;
        private long dueMs;

        Account(long firstMs, long intervalMs) {
            this.intervalMs = intervalMs;
            dueMs = firstMs;
            lastMs = firstMs + LENGTH_MS;
        }

        @Override
        public void onStart(Run run) {
            enter(run.scheduledTime(), 1);
        }

        @Override
        public void onSkip(Skip skip) {
            enter(skip.scheduledTime(), skip.count());
        }

        @Override
        public void onEnd(ScheduleEnd end) {
            ledger.require(
                    end.reason() == ScheduleEnd.Reason.COMPLETED && dueMs > lastMs,
                    "a passing trouble ended a schedule");
        }

        private void enter(Instant time, long count) {
            ledger.require(time.toEpochMilli() == dueMs, "a due run was neither run nor reported, or was twice");
            dueMs += count * intervalMs;
            ledger.troubledRuns.addAndGet(count);
        }
    }
}
