package dev.escapement.timer.wheel;

import java.util.function.LongSupplier;

/** Visits the entries that are earlier than a limit which falls as it goes, and so few besides the first. */
record FrontVisit(LongSupplier limit, Wheel.Visitor visitor) {
    void visit(Slot slot) {
        Ring ring = slot.child;
        for (long left = ring == null ? 0 : ring.occupiedSlots;
                ring != null && left != 0 && lowestIn(ring.firstOf(left)) < limit.getAsLong();
                left &= left - 1) {
            visit(ring.firstOf(left));
        }
        long below = limit.getAsLong();
        for (Chunk chunk = slot.first; chunk != null && slot.floor < below; chunk = chunk.next) {
            for (int index = chunk.head; index < chunk.tail; index++) {
                if (chunk.deadlines[index] >= below) {
                    if (!slot.unsorted) {
                        return;
                    }
                } else if (!chunk.entryAt(index).isStale()) {
                    visitor.visit(chunk.deadlines[index], chunk.entryAt(index).resolve());
                    below = limit.getAsLong();
                }
            }
        }
    }

    private static long lowestIn(Slot top) {
        long lowest = Long.MAX_VALUE;
        for (Slot slot = top; slot != null; slot = slot.firstBelow()) {
            lowest = Math.min(lowest, slot.floor);
        }
        return lowest;
    }
}
