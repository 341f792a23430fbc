package dev.escapement.timer.engine;

import static dev.escapement.timer.engine.TaskState.CANCELLED;
import static dev.escapement.timer.engine.TaskState.ON_DRIVER;
import static dev.escapement.timer.engine.TaskState.PERIODIC;
import static dev.escapement.timer.engine.TaskState.PHASE_MASK;
import static dev.escapement.timer.engine.TaskState.QUEUED;
import static dev.escapement.timer.engine.TaskState.RUNNING;
import static dev.escapement.timer.engine.TaskState.has;
import static dev.escapement.timer.engine.TaskState.outcome;
import static dev.escapement.timer.engine.TaskState.waitingAgain;

import dev.escapement.timer.wheel.Ticket;
import dev.escapement.timer.wheel.WheelEntry;
import org.jspecify.annotations.Nullable;

/** A task that runs at a fixed rate or with a fixed delay. It is armed again only after a run, so runs never overlap. */
public final class PeriodicTask extends ScheduledTask<Void> {
    private final long periodNs;
    private final boolean fixedRate;
    private volatile long dueNs;

    /**
     * The next run's place in the wheel. It is the due time, unless runs hold the driver for longer than the period.
     * Then it moves on by the length of each, or the task would fall ever further behind and hold every other timer
     * back with it.
     */
    private volatile long nextPlaceNs;

    /** When the driver took up the run that it is in. */
    private long startNs;

    private @Nullable Ticket ticket;

    public PeriodicTask(Engine engine, Runnable task, long firstNs, long periodNs, boolean fixedRate) {
        super(engine, task, firstNs, PERIODIC | QUEUED);
        this.periodNs = periodNs;
        this.fixedRate = fixedRate;
        dueNs = firstNs;
        nextPlaceNs = firstNs;
    }

    @Override
    long dueNs() {
        return dueNs;
    }

    @Override
    long choosePlace() {
        // One that is on its way to the inbox counts as in flight, so that a shutdown meanwhile still finds it.
        if (has(state, PHASE_MASK | QUEUED)) {
            return isStale() ? NOWHERE : IN_FLIGHT;
        }
        deadlineNs = dueNs;
        return nextPlaceNs;
    }

    @Override
    boolean isWaitingAt(long placeNs) {
        return !has(state, PHASE_MASK | QUEUED) && placeNs == nextPlaceNs;
    }

    @Override
    void reservePlace(Placements placements) {
        placements.periodicTickets.reserve(1);
    }

    @Override
    void revokeTicket() {
        if (ticket != null) {
            ticket.revoke(this);
        }
    }

    @Override
    WheelEntry takeTicket(Placements placements) {
        ticket = placements.periodicTickets.issue(this);
        return ticket;
    }

    @Override
    @Nullable
    Object runOnDriver(long placeNs, long nowNs) {
        startNs = engine.refreshedNs(nowNs);
        int before = state;
        Object task = payload;
        if ((before & (PHASE_MASK | QUEUED)) != 0
                || placeNs != nextPlaceNs
                || task == null
                || !STATE.compareAndSet(this, before, before | RUNNING | ON_DRIVER)) {
            return null;
        }
        call(task, before);
        return task;
    }

    @Override
    void succeeded(Object task, @Nullable Object result) {
        long endNs = engine.nowNs();
        long nextNs = Nanos.after(fixedRate ? dueNs : endNs, periodNs);
        long placeNs = has(state, ON_DRIVER) ? Math.max(nextNs, Nanos.after(nextPlaceNs, endNs - startNs)) : nextNs;
        dueNs = nextNs;
        nextPlaceNs = placeNs;
        payload = task;
        for (int before = state; outcome(before) == 0 && !engine.isShutDown(); before = state) {
            if (STATE.compareAndSet(this, before, waitingAgain(before) | QUEUED)) {
                boolean push = !has(before, QUEUED);
                if (push) {
                    engine.push(this);
                }
                engine.requeued(push, placeNs);
                // Pairs with Engine.shutDown's write of the flag before its scan, as in Engine.submit.
                if (engine.isShutDown()) {
                    withdraw();
                }
                return;
            }
        }
        finish(CANCELLED, null);
    }
}
