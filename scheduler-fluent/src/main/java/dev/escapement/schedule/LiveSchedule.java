package dev.escapement.schedule;

import static java.util.Objects.requireNonNull;

import dev.escapement.calendar.CalendarRangeException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A started schedule: wait for the next occurrence, run or skip it, work out the one after, and so on until it ends.
 * Other threads change its course by leaving a request; see {@link Turn}.
 */
final class LiveSchedule<T> implements ScheduleHandle<T> {
    private record Ending(
            ScheduleEnd.Reason reason, @Nullable Throwable cause) {}

    private final SchedulerContext context;
    private final Settings settings;
    private final ScheduleClock clock;
    private final Plan plan;
    private final Gate gate;
    private final Listeners listeners;
    private final Runner<T> runner;
    private final Turn turn;
    private final CalendarWatch calendars;
    private final CompletableFuture<ScheduleEnd> completion = new CompletableFuture<>();

    private final AtomicReference<@Nullable Ending> ending = new AtomicReference<>();
    private volatile boolean rearmRequested;
    private volatile boolean replanRequested;
    private volatile boolean paused;

    /** Written by the turn's holder. Null while it has yet to be worked out, or if there is none. */
    private volatile @Nullable Occurrence next;

    /** The last occurrence that was run or skipped. For the turn's holder alone. */
    private @Nullable Occurrence previous;

    LiveSchedule(SchedulerContext context, Settings settings, Job<T> job) {
        this.context = context;
        this.settings = settings;
        clock = new ScheduleClock(context, settings);
        plan = new Plan(settings, clock.startTime);
        gate = new Gate(plan, clock);
        listeners = new Listeners(settings.listeners);
        runner = new Runner<>(this, job, listeners);
        turn = new Turn(context, settings, this::woke, () -> RunPrewarmer.dryRun(context, plan, next));
        calendars = new CalendarWatch(settings, context.loggedWarnings, this::requestReplan);
    }

    /** What goes wrong before the first wait is thrown, and not reported. */
    void start() {
        context.add(this);
        boolean resting;
        try {
            // Before the first plan, so that no change falls between the two.
            calendars.start();
            resting = planAndRest();
        } catch (RuntimeException | Error failure) {
            calendars.stop();
            context.remove(this);
            throw failure;
        }
        if (!resting) {
            proceed();
        }
    }

    boolean followsWallClock() {
        return settings.followsWallClock();
    }

    boolean requestEnd(ScheduleEnd.Reason reason) {
        if (!ending.compareAndSet(null, new Ending(reason, null))) {
            return false;
        }
        if (turn.take()) {
            finish();
        }
        return true;
    }

    /** The wall clock has stepped, so the wait that was worked out from it is wrong. */
    void requestRearm() {
        rearmRequested = true;
        if (turn.take()) {
            proceed();
        }
    }

    /** A calendar has changed, so the next run may have moved. */
    private void requestReplan() {
        replanRequested = true;
        if (turn.take()) {
            proceed();
        }
    }

    private void woke(@Nullable Throwable refusal) {
        try {
            Occurrence due = next;
            clock.read();
            if (due != null && ending.get() == null && !replanRequested && clock.remainingNs(due.time()) <= 0) {
                next = null;
                dealWith(due, refusal);
            }
        } catch (Throwable failure) {
            fail(failure);
        }
        proceed();
    }

    private void dealWith(Occurrence due, @Nullable Throwable refusal) {
        if (plan.isPastTheEnd(clock.onWallClock(due).time())) {
            return;
        }
        Occurrence chosen = plan.choose(due, clock.now(), clock.wallShiftNs());
        boolean missedSome = chosen.time().isAfter(due.time());
        if (missedSome) {
            runner.skip(
                    Skip.Reason.MISSED, clock.onWallClock(due), plan.countMissed(due, chosen), clock.wallNow(), null);
            clock.read();
        }
        Occurrence shown = clock.onWallClock(chosen);
        Gate.Verdict verdict = paused
                ? Gate.Verdict.PAUSED
                : refusal != null ? new Gate.Verdict(Skip.Reason.REJECTED, refusal) : gate.judge(chosen, shown.time());
        if (verdict == null && clock.remainingNs(chosen.time()) > 0) {
            // The wall clock has stepped back since the run was found due, so it is planned again.
            previous = missedSome ? plan.lastMissed(due, chosen) : previous;
            return;
        }
        previous = chosen;
        if (verdict != null) {
            runner.skip(verdict.reason(), shown, 1, clock.wallNow(), verdict.cause());
        } else if (ending.get() == null) {
            runner.run(shown, clock.wallNow());
        }
    }

    /** Carries on until the turn rests or the schedule has ended. */
    private void proceed() {
        while (ending.get() == null) {
            try {
                if (planAndRest()) {
                    return;
                }
            } catch (Throwable failure) {
                fail(failure);
            }
        }
        finish();
    }

    /** Returns whether the turn has been given up. */
    private boolean planAndRest() {
        if (rearmRequested) {
            rearmRequested = false;
        }
        if (replanRequested) {
            replanRequested = false;
            next = null;
            calendars.checkAgain();
        }
        Instant wakeTime = planNext();
        if (wakeTime == null) {
            ending.compareAndSet(null, new Ending(ScheduleEnd.Reason.COMPLETED, null));
            return false;
        }
        Instant checkTime = calendars.check(clock.wallNow());
        turn.restUntil(clock.nanoTimeOf(
                checkTime == null
                        ? wakeTime
                        : Times.earlier(
                                wakeTime, clock.now().plusNanos(Times.nanosBetween(clock.wallNow(), checkTime)))));
        // Pairs with the requests, which are written before their attempt to take the turn.
        return !((rearmRequested || replanRequested || ending.get() != null) && turn.take());
    }

    /** Works out the next occurrence if need be, and returns when to wake, or null if there is no more to do. */
    private @Nullable Instant planNext() {
        Occurrence due = next;
        if (due == null) {
            try {
                due = runner.runCount() < settings.maxRuns ? plan.next(previous) : null;
            } catch (CalendarRangeException e) {
                return CalendarWatch.lastChance(e, clock.wallNow());
            }
            if (due == null || plan.isPastTheEnd(clock.onWallClock(due).time())) {
                return null;
            }
            next = due;
        }
        return due.time();
    }

    private void fail(Throwable failure) {
        boolean shutDown = failure instanceof RejectedExecutionException && context.executor.isShutdown();
        ending.compareAndSet(
                null,
                shutDown
                        ? new Ending(ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN, null)
                        : new Ending(ScheduleEnd.Reason.FAILED, failure));
    }

    /** The turn is never given up after this, so it happens once. */
    private void finish() {
        Ending how = requireNonNull(ending.get());
        calendars.stop();
        context.remove(this);
        ScheduleEnd end = new ScheduleEnd(this, how.reason, endTime(), how.cause);
        listeners.ended(end);
        completion.complete(end);
    }

    private Instant endTime() {
        try {
            return context.clock.instant();
        } catch (RuntimeException brokenClock) {
            // A clock that throws may be the very failure that is being reported.
            return clock.wallNow();
        }
    }

    @Override
    public long getTaskId() {
        return settings.taskId;
    }

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public boolean cancel() {
        return requestEnd(ScheduleEnd.Reason.CANCELLED);
    }

    @Override
    public void pause() {
        paused = true;
    }

    @Override
    public void resume() {
        paused = false;
    }

    @Override
    public boolean isPaused() {
        return paused;
    }

    @Override
    public Optional<Instant> nextRun() {
        Occurrence due = next;
        return due == null || ending.get() != null ? Optional.empty() : Optional.of(clock.predictWallTime(due.time()));
    }

    @Override
    public long runCount() {
        return runner.runCount();
    }

    @Override
    public Optional<T> lastResult() {
        return runner.lastResult();
    }

    @Override
    public Optional<Throwable> lastFailure() {
        return runner.lastFailure();
    }

    @Override
    public boolean isDone() {
        return completion.isDone();
    }

    @Override
    public CompletableFuture<ScheduleEnd> completion() {
        return completion.copy();
    }

    @Override
    public String toString() {
        return settings.toString();
    }
}
