package dev.escapement.schedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.TimerService;
import dev.escapement.timer.VirtualTimer;
import dev.escapement.timer.internal.TimerListener;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler's schedules share: the executor, the two clocks, the list of live ones and the watches that they
 * need. A watch is on only while some schedule needs it, so an unused scheduler costs nothing and can be collected.
 */
final class SchedulerContext implements TimerListener {
    final ScheduledExecutorService executor;
    final Clock clock;
    final LongSupplier nanoTime;
    final WallClockWatch wallClock;

    /** The warnings that have been logged, so that a thousand schedules give one. */
    final Set<String> loggedWarnings = ConcurrentHashMap.newKeySet();

    private final ShutdownWatch shutdown;

    /** Guarded by this, as is the count. A run takes no lock; only a start or an end does. */
    private final Set<LiveSchedule<?>> live = new HashSet<>();

    private int wallClockFollowers;

    /** The executor, if {@link #nanoTime} is its own clock. */
    private final @Nullable TimerService timer;

    SchedulerContext(ScheduledExecutorService executor, Clock clock, @Nullable LongSupplier givenNanoTime) {
        timer = givenNanoTime == null && executor instanceof TimerService service ? service : null;
        nanoTime = givenNanoTime != null ? givenNanoTime : timer != null ? timer::nanoTime : System::nanoTime;
        this.executor = executor;
        this.clock = clock;

        wallClock = new WallClockWatch(executor, clock, nanoTime, this::onWallClockStep);
        shutdown = new ShutdownWatch(executor, this);
    }

    /** Whether reading the clocks runs none of the user's code. */
    boolean hasSystemClocks() {
        return timer instanceof HashedWheelTimer
                && clock.getClass() == Clock.systemUTC().getClass();
    }

    boolean isReplay() {
        return executor instanceof VirtualTimer;
    }

    Future<?> scheduleAt(Runnable task, long dueNanoTime) {
        return timer != null
                ? timer.scheduleAt(task, dueNanoTime)
                : executor.schedule(task, dueNanoTime - nanoTime.getAsLong(), NANOSECONDS);
    }

    synchronized void add(LiveSchedule<?> schedule) {
        if (schedule.followsWallClock()) {
            if (wallClockFollowers == 0) {
                wallClock.start();
            }
            wallClockFollowers++;
        }
        if (live.isEmpty()) {
            shutdown.start();
        }
        live.add(schedule);
    }

    synchronized void remove(LiveSchedule<?> schedule) {
        live.remove(schedule);
        if (live.isEmpty()) {
            shutdown.stop();
        }
        if (schedule.followsWallClock() && --wallClockFollowers == 0) {
            wallClock.stop();
        }
    }

    List<LiveSchedule<?>> live() {
        List<LiveSchedule<?>> snapshot;
        synchronized (this) {
            snapshot = new ArrayList<>(live);
        }
        snapshot.sort(Comparator.comparingLong(LiveSchedule::getTaskId));
        return snapshot;
    }

    @Override
    public void onShutdown() {
        for (LiveSchedule<?> schedule : live()) {
            schedule.requestEnd(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN);
        }
    }

    @Override
    public void onWallClockStep() {
        // Runs that the step has made overdue start in the order in which they are armed.
        live().stream()
                .filter(LiveSchedule::followsWallClock)
                .map(schedule -> Map.entry(schedule.nextRun().orElse(Instant.MAX), schedule))
                .sorted(Map.Entry.comparingByKey())
                .forEachOrdered(next -> next.getValue().requestRearm());
    }
}
