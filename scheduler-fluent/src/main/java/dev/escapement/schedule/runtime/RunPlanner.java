package dev.escapement.schedule.runtime;

import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.Times;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out a schedule's next place in a queue: for its next occurrence or, if that is sooner, a look at its calendars. */
final class RunPlanner {
    private final SchedulerRuntime runtime;
    private final LiveSchedule<?> schedule;
    private long timesQueued;

    RunPlanner(SchedulerRuntime runtime, LiveSchedule<?> schedule) {
        this.runtime = runtime;
        this.schedule = schedule;
    }

    /** For the thread that holds the schedule. Null if there is no more to do. */
    @Nullable
    QueuedRun next(@Nullable QueuedRun last, int changes) {
        ScheduleSpec spec = schedule.spec;
        ScheduleClock clock = schedule.clock;
        boolean changed = last == null || last.changes != changes;
        if (changed && last != null) {
            clock.read();
        }
        NextRun next = schedule.runner.unplanned.choose(schedule.runner.nextPlanned(), clock);
        if (next == null) {
            return null;
        }
        Instant checkTime = last == null ? null : last.checkTime;
        if (changed || (checkTime != null && !clock.wallNow.isBefore(checkTime))) {
            checkTime = CalendarWarnings.check(spec, clock.wallNow, runtime.loggedWarnings);
        }
        if (next.isImmediate()) {
            return new QueuedRun(
                    schedule,
                    runtime.monotonicQueue,
                    runtime.monotonicClock.now(),
                    next,
                    checkTime,
                    changes,
                    timesQueued++);
        }
        Instant time = checkTime == null ? next.time() : Times.earlier(next.time(), clock.fromWallTime(checkTime));
        boolean onWallClock = clock.waitsOnWallClock(time);
        return new QueuedRun(
                schedule,
                onWallClock ? runtime.wallQueue : runtime.monotonicQueue,
                onWallClock ? time : clock.monotonicTimeOf(time),
                next,
                checkTime,
                changes,
                timesQueued++);
    }

    /** Whether planning again would give that very place. Any thread may ask. */
    boolean isUnmoved(QueuedRun run) {
        try {
            Instant wallNow = runtime.clock.instant();
            return !schedule.runner.unplanned.hasRequest()
                    && run.next.equals(NextRun.after(schedule.runner.previous, schedule.plan, 0, runtime.clock))
                    && Objects.equals(
                            run.checkTime, CalendarWarnings.check(schedule.spec, wallNow, runtime.loggedWarnings));
        } catch (Throwable metAgainWhenPlanning) {
            return false;
        }
    }
}
