package dev.escapement.timer;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every timer of an engine, wherever it is: in the inbox, in the wheel, in flight on another thread or running on the
 * driver's.
 *
 * <p>The driver holds the lock for bookkeeping only, never in user code or while it waits. Other threads take it to
 * shut down, or to clear a backlog that the driver has not answered, so both work while a task blocks the driver.
 */
final class Agenda {
    /** Lists are sorted this long before they can fall due, and earlier still the more timers there are. */
    private static final long MIN_SORT_LEAD_NS = 8_000_000;

    /** Several times what it takes to sort one timer into place when each move misses the cache. */
    private static final long SORT_LEAD_PER_TIMER_NS = 1_024;

    private final ReentrantLock lock = new ReentrantLock();
    private final Wheel wheel = new Wheel();
    private final Lineup lineup = new Lineup(wheel);
    private final WheelEntry inFlight = new WheelEntry();
    private final Intake intake;

    /** What the driver is starting or running. Set under the lock. */
    private volatile @Nullable TimerEntry current;

    Agenda(Inbox inbox) {
        intake = new Intake(inbox, wheel, this::place);
    }

    /** Claims the first timer due by {@code nowNs}. The driver must start it and then call {@link #finishCurrent}. */
    @Nullable
    TimerEntry claimDue(long nowNs, boolean forExecutor) {
        lock.lock();
        try {
            while (true) {
                WheelEntry first = lineup.firstDue(nowNs);
                // The inbox waits unless it may hold something earlier, so a backlog never delays a timer.
                long unplacedNs = intake.earliestNs();
                if (first == null ? unplacedNs <= nowNs : unplacedNs < first.deadline) {
                    intake.drain();
                    first = lineup.firstDue(nowNs);
                }
                if (first == null) {
                    return null;
                }
                TimerEntry entry = (TimerEntry) first;
                wheel.reserveForOneInsertion();
                wheel.remove(entry);
                // Before the claim, which may release the last pending timer and so ask whether all is over.
                current = entry;
                TimerEntry.Place place = entry.claim(forExecutor);
                if (place == TimerEntry.Place.IN_FLIGHT) {
                    if (forExecutor) {
                        entry.linkBefore(inFlight);
                    }
                    return entry;
                }
                current = null;
                place(entry, place);
            }
        } finally {
            lock.unlock();
        }
    }

    /** The {@link TimerEntry#peekTask} of the first timer due by the given time, or null. See {@link Lineup#callUp}. */
    @Nullable
    Object peek(long timeNs, boolean callUp) {
        lock.lock();
        try {
            WheelEntry first = callUp ? lineup.callUp(timeNs) : lineup.firstDue(timeNs);
            return first == null ? null : ((TimerEntry) first).peekTask();
        } finally {
            lock.unlock();
        }
    }

    void finishCurrent() {
        current = null;
    }

    /** Does a little of the work that is best done while nothing is due, and returns when there will be more. */
    long prepare(long nowNs, Admission admission) {
        lock.lock();
        try {
            if (intake.step(nowNs)) {
                return nowNs;
            }
            long unsortedNs = wheel.unsortedBound();
            long sortAtNs = unsortedNs == Nanos.NEVER ? Nanos.NEVER : unsortedNs - sortLeadNs(admission);
            if (sortAtNs <= nowNs) {
                wheel.sortStep();
                return nowNs;
            }
            return Math.min(intake.nextVisitNs(), Math.min(sortAtNs, lineup.earliestBound()));
        } finally {
            lock.unlock();
        }
    }

    /** The earliest deadline exactly. Wake the driver afterwards: this drains the inbox. */
    long nextDeadlineNs() {
        lock.lock();
        try {
            intake.drain();
            while (true) {
                TimerEntry first = (TimerEntry) lineup.firstDue(Nanos.NEVER);
                if (first == null || !first.isOutOfPlace()) {
                    return first == null ? Nanos.NEVER : first.deadline;
                }
                wheel.reserveForOneInsertion();
                wheel.remove(first);
                place(first, first.replace());
            }
        } finally {
            lock.unlock();
        }
    }

    /** Answers a full batch in the inbox. Returns whether to wake the driver, whose plans may now be out of date. */
    boolean answerBatch() {
        Intake.Backlog backlog = intake.countBatch();
        if (backlog == Intake.Backlog.OVERDUE) {
            lock.lock();
            try {
                intake.drain();
            } finally {
                lock.unlock();
            }
        }
        return backlog != Intake.Backlog.EXPECTED;
    }

    /** The timers that pass a test, which runs under the lock. Wake the driver afterwards: this drains the inbox. */
    List<TimerEntry> select(Predicate<TimerEntry> test) {
        List<TimerEntry> selected = new ArrayList<>();
        lock.lock();
        try {
            // Before the drain: a periodic task pushes itself before the driver's finishCurrent, so one read sees it.
            TimerEntry running = current;
            intake.drain();
            Consumer<WheelEntry> collect = entry -> {
                if (entry != running && test.test((TimerEntry) entry)) {
                    selected.add((TimerEntry) entry);
                }
            };
            if (running != null && test.test(running)) {
                selected.add(running);
            }
            for (WheelEntry entry = inFlight.next; entry != inFlight; entry = entry.next) {
                collect.accept(entry);
            }
            lineup.forEach(collect);
        } finally {
            lock.unlock();
        }
        return selected;
    }

    /** Whether no task is running or in an executor's hands. Ask only once nothing is pending. */
    boolean isAtRest() {
        if (current != null) {
            return false;
        }
        lock.lock();
        try {
            intake.drain();
            return current == null && !inFlight.isLinked();
        } finally {
            lock.unlock();
        }
    }

    /** Read only when needed, since it takes a cache line from the producers. */
    private static long sortLeadNs(Admission admission) {
        return MIN_SORT_LEAD_NS + Admission.pending(admission.current()) * SORT_LEAD_PER_TIMER_NS;
    }

    private void place(TimerEntry entry, TimerEntry.Place place) {
        if (place == TimerEntry.Place.WHEEL) {
            lineup.add(entry);
        } else if (place == TimerEntry.Place.IN_FLIGHT) {
            entry.linkBefore(inFlight);
        }
    }
}
