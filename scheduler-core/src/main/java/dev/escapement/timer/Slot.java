package dev.escapement.timer;

import org.jspecify.annotations.Nullable;

/**
 * One range of deadlines: the head of a list of entries, and perhaps a finer {@link Ring} that holds more of them.
 *
 * <p>Equal deadlines keep their order of arrival with no sequence number, because of two rules. A sorted list holds
 * the earlier arrivals of any deadline that it shares with the child. An unsorted list holds the later ones, and is
 * only ever emptied into the child, front first.
 */
final class Slot extends WheelEntry {
    /** A list this short is sorted in place, which takes a microsecond or two. */
    static final int SHORT_LIST = 48;

    /** The ring this slot is part of; null for the root. */
    @Nullable
    Ring owner;

    int index;

    @Nullable
    Ring child;

    /** Bounds on the deadlines in the list. Removals leave them as they are, so they may be loose. */
    long floor;

    long ceiling;

    /** True only while the list has entries. */
    boolean unsorted;

    /** At least the length of the list, counted no further than just past {@link #SHORT_LIST}. */
    private int arrivals;

    @Nullable
    Slot nextSpare;

    boolean hasEntries() {
        return isLinked();
    }

    /** The first deadline of a sorted list, or else {@code Long.MAX_VALUE}. */
    long sortedBound() {
        return hasEntries() && !unsorted ? next.deadline : Long.MAX_VALUE;
    }

    /** The floor of an unsorted list, which is always less than {@code Long.MAX_VALUE}, or else that. */
    long unsortedBound() {
        return unsorted ? floor : Long.MAX_VALUE;
    }

    /** The earliest slot of the child, if there is one. */
    @Nullable
    Slot firstBelow() {
        return child == null ? null : child.firstOf(child.occupiedSlots);
    }

    boolean hasUnsortedWithin() {
        return unsorted || (child != null && child.unsortedSlots != 0);
    }

    /** Whether the list is cheap to sort and has no child to keep its order with. */
    boolean isShortLeaf() {
        return child == null && arrivals <= SHORT_LIST;
    }

    /**
     * Whether a deadline may join the list. A long list refuses one that would spoil its order or lower its floor:
     * either would make a near timer wait for the whole list to be sorted.
     */
    boolean accepts(long candidate) {
        if (!hasEntries()) {
            return child == null;
        }
        return candidate >= (unsorted ? floor : ceiling) || isShortLeaf();
    }

    /** Appends an entry that the list {@link #accepts}, and returns whether that put the list out of order. */
    boolean append(WheelEntry entry) {
        long added = entry.deadline;
        boolean spoiled = false;
        if (!hasEntries()) {
            floor = added;
            ceiling = added;
            arrivals = 0;
        } else if (!unsorted && added < ceiling) {
            floor = next.deadline;
            unsorted = true;
            spoiled = true;
        }
        floor = Math.min(floor, added);
        ceiling = Math.max(ceiling, added);
        arrivals = Math.min(arrivals, SHORT_LIST) + 1;
        entry.linkBefore(this);
        return spoiled;
    }

    /** A stable insertion sort. */
    void sortInPlace() {
        arrivals = 0;
        WheelEntry entry = next;
        while (entry != this) {
            WheelEntry following = entry.next;
            WheelEntry predecessor = entry.previous;
            while (predecessor != this && predecessor.deadline > entry.deadline) {
                predecessor = predecessor.previous;
            }
            if (predecessor != entry.previous) {
                entry.unlink();
                entry.linkBefore(predecessor.next);
            }
            arrivals++;
            entry = following;
        }
        floor = next.deadline;
        ceiling = previous.deadline;
        unsorted = false;
    }
}
