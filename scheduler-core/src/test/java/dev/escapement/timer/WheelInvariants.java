package dev.escapement.timer;

import java.util.function.LongPredicate;

/** Checks every link, bitmap and bound of a wheel. */
final class WheelInvariants {
    private WheelInvariants() {}

    /** Returns the number of entries. */
    static int check(Wheel wheel) {
        return check(wheel.root, deadline -> true, 0);
    }

    static long lowestUnsortedFloor(Slot slot) {
        long lowest = slot.unsorted ? slot.floor : Long.MAX_VALUE;
        for (Slot below : slot.child == null ? new Slot[0] : slot.child.slots) {
            lowest = below == null ? lowest : Math.min(lowest, lowestUnsortedFloor(below));
        }
        return lowest;
    }

    private static int check(Slot slot, LongPredicate belongs, int depth) {
        require(depth <= 11, "rings nest at most eleven deep");
        require(slot.hasEntries() || !slot.unsorted, "an empty list is sorted");
        int count = 0;
        for (WheelEntry entry = slot.next; entry != slot; entry = entry.next) {
            require(entry.next.previous == entry && entry.previous.next == entry, "links go both ways");
            require(belongs.test(entry.deadline), "an entry is in the slot that covers it");
            require(slot.floor <= entry.deadline && entry.deadline <= slot.ceiling, "the bounds hold");
            require(slot.unsorted || entry.next == slot || entry.deadline <= entry.next.deadline, "a sorted list is");
            count++;
        }
        Ring ring = slot.child;
        if (ring != null) {
            require(ring.parent == slot && ring.occupiedSlots != 0, "a ring knows its parent and is not empty");
            for (int i = 0; i < ring.slots.length; i++) {
                count += check(ring, i, belongs, depth);
            }
        }
        return count;
    }

    private static int check(Ring ring, int index, LongPredicate belongs, int depth) {
        Slot slot = ring.slots[index];
        require((slot != null) == ((ring.occupiedSlots >>> index & 1) != 0), "the occupancy bitmap is true");
        require(
                (slot != null && slot.hasUnsortedWithin()) == ((ring.unsortedSlots >>> index & 1) != 0),
                "the unsorted bitmap is true");
        if (slot == null) {
            return 0;
        }
        require(slot.owner == ring && slot.index == index, "a slot knows its place");
        int count = check(slot, belongs.and(time -> ring.covers(time) && ring.indexOf(time) == index), depth + 1);
        require(count > 0, "an empty slot is given back");
        return count;
    }

    private static void require(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError("Broken: " + invariant);
        }
    }
}
