package dev.escapement.timer;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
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
    private final WheelEntry inFlight = new WheelEntry();
    private final AtomicInteger unansweredBatches = new AtomicInteger();
    private final Inbox inbox;

    /** Taken from the inbox and not yet placed. A field, so that an error in mid-drain loses nothing. */
    private @Nullable TimerEntry taken;

    /** What the driver is starting or running. Set under the lock. */
    private volatile @Nullable TimerEntry current;

    Agenda(Inbox inbox) {
        this.inbox = inbox;
    }

    /** Claims the first timer due by {@code nowNs}. The driver must start it and then call {@link #finishCurrent}. */
    @Nullable
    TimerEntry claimDue(long nowNs, boolean forExecutor) {
        lock.lock();
        try {
            while (true) {
                WheelEntry first = wheel.firstDue(nowNs);
                // The inbox waits unless it may hold something earlier, so a backlog never delays a timer.
                if (first == null ? inbox.earliestNs() <= nowNs : inbox.earliestNs() < first.deadline) {
                    drain();
                    first = wheel.firstDue(nowNs);
                }
                if (first == null) {
                    return null;
                }
                TimerEntry entry = (TimerEntry) first;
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

    void finishCurrent() {
        current = null;
    }

    /** Does a little of the work that is best done while nothing is due, and returns when there will be more. */
    long prepare(long nowNs, long pendingCount) {
        lock.lock();
        try {
            drain();
            long unsortedNs = wheel.unsortedBound();
            long leadNs = MIN_SORT_LEAD_NS + pendingCount * SORT_LEAD_PER_TIMER_NS;
            long sortAtNs = unsortedNs == Nanos.NEVER ? Nanos.NEVER : unsortedNs - leadNs;
            if (sortAtNs <= nowNs) {
                wheel.sortStep();
                return nowNs;
            }
            return Math.min(sortAtNs, wheel.earliestBound());
        } finally {
            lock.unlock();
        }
    }

    /** Counts one more full batch in the inbox, and returns how many there are. */
    int countBatch() {
        return unansweredBatches.incrementAndGet();
    }

    /** Drains the inbox for the driver, which must then be woken: it may have planned its wait without these. */
    void help() {
        lock.lock();
        try {
            drain();
        } finally {
            lock.unlock();
        }
    }

    /** The timers that pass a test, which runs under the lock. As with {@link #help}, wake the driver afterwards. */
    List<TimerEntry> select(Predicate<TimerEntry> test) {
        List<TimerEntry> selected = new ArrayList<>();
        lock.lock();
        try {
            // Before the drain: a periodic task pushes itself before the driver's finishCurrent, so one read sees it.
            TimerEntry running = current;
            drain();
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
            wheel.forEach(collect);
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
            drain();
            return current == null && !inFlight.isLinked();
        } finally {
            lock.unlock();
        }
    }

    private void drain() {
        placeTaken();
        if (unansweredBatches.get() != 0) {
            unansweredBatches.set(0);
        }
        taken = inbox.takeAll();
        placeTaken();
    }

    private void placeTaken() {
        TimerEntry next = taken;
        try {
            while (next != null) {
                wheel.reserveForOneInsertion();
                TimerEntry entry = next;
                // Read before leaveInbox, after which another thread may push the entry again.
                next = entry.nextInInbox;
                entry.nextInInbox = null;
                if (entry.isLinked()) {
                    wheel.remove(entry);
                }
                place(entry, entry.leaveInbox());
            }
        } finally {
            taken = next;
        }
    }

    private void place(TimerEntry entry, TimerEntry.Place place) {
        if (place == TimerEntry.Place.WHEEL) {
            wheel.add(entry);
        } else if (place == TimerEntry.Place.IN_FLIGHT) {
            entry.linkBefore(inFlight);
        }
    }
}
