package dev.escapement.timer.engine;

import dev.escapement.timer.wheel.Wheel;
import dev.escapement.timer.wheel.WheelEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * The bookkeeping behind an engine: it drains the inbox, sorts and sweeps the wheel, and fills {@link NextDue}.
 *
 * <p>The driver holds the lock for bookkeeping only, never in user code or while it waits. Other threads take it to
 * shut down, or to clear a backlog that the driver has not answered, so both work while a task blocks the driver.
 */
final class PendingTimers {
    /** An idle driver sorts this far ahead, so that even interpreted code is done long before a crowd is due. */
    static final long IDLE_SORT_LEAD_NS = 10_000_000_000L;

    /** In heavy traffic most timers are soon cancelled, so sorting is left until this short a lead. */
    static final long BUSY_SORT_LEAD_NS = 8_000_000;

    /** Added to either lead: several times what it takes to sort one timer into place. */
    static final long SORT_LEAD_PER_ENTRY_NS = 512;

    /** Only entries this close behind the first are copied. For the others there is time to come back. */
    private static final long COPY_WINDOW_NS = 50_000;

    /** An alarm that has been moved later keeps its old place until between once and twice this long before it. */
    static final long MOVE_LEAD_NS = 10_000_000;

    private static final int FRONT_STEPS = 64;

    final Placements placements;

    private final Inbox inbox;
    private final NextDue nextDue;
    private final Wheel wheel;
    private final InboxDrainer drainer;

    /** Once set, nothing more is given to the driver, whatever a producer that raced the shutdown has pushed. */
    private boolean ended;

    PendingTimers(Inbox inbox, NextDue nextDue, Admission admission) {
        this.inbox = inbox;
        this.nextDue = nextDue;
        placements = new Placements(admission);
        wheel = placements.wheel;
        drainer = new InboxDrainer(inbox, placements);
    }

    /** For the driver. Does whatever it takes to make {@link NextDue} show the first timer, if one is due. */
    synchronized void findDue(long nowNs) {
        nextDue.clear();
        tidyFront(nowNs, nowNs, Long.MAX_VALUE);
        // The inbox waits unless it may hold something earlier, so a backlog never delays a timer.
        long unplacedNs = Math.min(drainer.takenEarliestNs(), inbox.earliestNs().value);
        if (unplacedNs <= nowNs && unplacedNs < wheel.earliestBound()) {
            drainer.drain(true);
            tidyFront(nowNs, nowNs, Long.MAX_VALUE);
        }
        copyFront(nowNs);
    }

    /** For the driver. Does a little of the work that is best done ahead of time, and returns when there is more. */
    synchronized long prepare(long nowNs) {
        nextDue.clear();
        long moveByNs = Nanos.after(nowNs, 2 * MOVE_LEAD_NS);
        if (drainer.step(nowNs) || placements.sweepWheel() || !tidyFront(nowNs, moveByNs, FRONT_STEPS)) {
            return nowNs;
        }
        long visitNs = drainer.nextVisitNs();
        long unsortedNs = wheel.unsortedBound();
        long sortNs = Nanos.NEVER;
        if (unsortedNs != Nanos.NEVER) {
            long leadNs = visitNs == Nanos.NEVER ? IDLE_SORT_LEAD_NS : BUSY_SORT_LEAD_NS;
            sortNs = unsortedNs - leadNs - wheel.size() * SORT_LEAD_PER_ENTRY_NS;
        }
        if (sortNs <= nowNs) {
            wheel.sortStep();
            return nowNs;
        }
        long frontNs = wheel.earliestBound();
        if (wheel.first() instanceof TimerEntry first && !first.isWaitingAt(frontNs)) {
            frontNs -= MOVE_LEAD_NS;
        } else {
            copyFront(nowNs);
        }
        return Math.min(Math.min(visitNs, placements.sweepInFlight(nowNs)), Math.min(sortNs, frontNs));
    }

    /** The earliest deadline: exactly, unless another thread keeps moving alarms, and then a lower bound. */
    synchronized long nextDeadlineNs() {
        drainer.drain(false);
        tidyFront(Nanos.NEVER, Nanos.NEVER, 4 * wheel.size() + FRONT_STEPS);
        return wheel.earliestBound();
    }

    /** Answers a full batch of traffic, on a producer's thread. Returns whether the driver must be woken for it. */
    boolean answerBatch() {
        if (drainer.countBatch()) {
            StackHeadroom.require();
            clearBacklog();
            return true;
        }
        return drainer.nextVisitNs() == Nanos.NEVER;
    }

    /** The entries that are not over and pass a test, which runs under the lock. */
    synchronized List<TimerEntry> select(Predicate<TimerEntry> test) {
        drainer.drain(false);
        List<TimerEntry> selected = new ArrayList<>();
        Wheel.Visitor collect = (placeNs, entry) -> {
            if (test.test((TimerEntry) entry)) {
                selected.add((TimerEntry) entry);
            }
        };
        placements.inFlight.forEach(collect);
        wheel.forEach(collect);
        return selected;
    }

    /** For a dump: visits the first timers, under the lock, and returns the executor's threads that are in a task. */
    synchronized List<Thread> visitFront(LongSupplier limitNs, Wheel.Visitor visitor) {
        drainer.drain(false);
        List<Thread> workers = new ArrayList<>();
        Wheel.Visitor both = (placeNs, entry) -> {
            if (((TimerEntry) entry).payload instanceof Thread worker && ((TimerEntry) entry).runner() != null) {
                workers.add(worker);
            }
            visitor.visit(placeNs, entry);
        };
        wheel.forEachBefore(limitNs, both);
        placements.inFlight.forEachBefore(limitNs, both);
        return workers;
    }

    /** After a shutdown: ends for good if no task is waiting, in an executor's hands or running, and says so. */
    synchronized boolean endIfEmpty() {
        drainer.drain(false);
        ended |= wheel.isAllStale() && placements.inFlight.isAllStale() && !nextDue.firing;
        return ended;
    }

    /** Lets go of every stale entry, as all alarms are after a shutdown. */
    synchronized void sweepAll() {
        for (long steps = wheel.stepsInFullSweep(); steps > 0; steps--) {
            wheel.sweepStep();
        }
    }

    private synchronized void clearBacklog() {
        drainer.drain(false);
        placements.requestSweep();
        while (placements.sweepWheel()) {
            // Each call does a step.
        }
    }

    /**
     * Drops the stale entries at the front, sorts a list there and places afresh what no longer waits there, the last
     * two only up to the given times. Returns false if it ran out of steps.
     */
    private boolean tidyFront(long sortByNs, long moveByNs, long steps) {
        for (long step = 0; step < steps; step++) {
            WheelEntry first = wheel.first();
            if (first == null) {
                if (!wheel.sortFront(sortByNs)) {
                    return true;
                }
            } else if (first.isStale()) {
                wheel.dropStaleFirst();
            } else if (wheel.earliestBound() > moveByNs || ((TimerEntry) first).isWaitingAt(wheel.earliestBound())) {
                return true;
            } else {
                placements.reserveFor((TimerEntry) first);
                wheel.removeFirst();
                placements.place((TimerEntry) first);
            }
        }
        return false;
    }

    private void copyFront(long nowNs) {
        if (!ended && wheel.first() != null) {
            long windowEndNs = Nanos.after(Math.max(nowNs, wheel.earliestBound()), COPY_WINDOW_NS);
            nextDue.copyFrom(wheel, Math.min(windowEndNs, drainer.takenEarliestNs()));
        }
    }
}
