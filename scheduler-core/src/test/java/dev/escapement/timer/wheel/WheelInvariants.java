package dev.escapement.timer.wheel;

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
        require(depth <= Long.SIZE, "each ring is finer than the one above");
        require(slot.count > 0 || !slot.unsorted, "an empty list is sorted");
        int count = checkList(slot, belongs);
        Ring ring = slot.child;
        if (ring != null) {
            require(ring.parent == slot && ring.occupiedSlots != 0, "a ring knows its parent and is not empty");
            for (int i = 0; i < ring.slots.length; i++) {
                count += check(ring, i, belongs, depth);
            }
        }
        return count;
    }

    private static int checkList(Slot slot, LongPredicate belongs) {
        int count = 0;
        long previousDeadline = Long.MIN_VALUE;
        Chunk previous = null;
        for (Chunk chunk = slot.first; chunk != null; previous = chunk, chunk = chunk.next) {
            require(chunk.previous == previous && chunk.slot == slot, "a chunk knows its place");
            require(chunk.older.newer == chunk && chunk.newer.older == chunk, "the circle's links go both ways");
            require(chunk.size() > 0, "an empty chunk is given back");
            for (int i = 0; i < Chunk.CAPACITY; i++) {
                require((chunk.entries[i] != null) == (i >= chunk.head && i < chunk.tail), "no entry is left behind");
            }
            for (int i = chunk.head; i < chunk.tail; i++) {
                long deadline = chunk.deadlines[i];
                require(belongs.test(deadline), "an entry is in the slot that covers it");
                require(slot.floor <= deadline && deadline <= slot.ceiling, "the bounds hold");
                require(slot.unsorted || previousDeadline <= deadline, "a sorted list is");
                require(slot.unsorted || count > 0 || deadline == slot.floor, "a sorted list's floor is exact");
                previousDeadline = deadline;
                count++;
            }
        }
        require(slot.last == previous && slot.count == count, "a slot knows its last chunk and its count");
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
