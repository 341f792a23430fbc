package dev.escapement.timer;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One wheel of the hierarchy: 64 slots of equal width, hashed by six bits of the deadline. */
final class Ring {
    private static final int INDEX_BITS = 6;
    private static final int SLOT_COUNT = 1 << INDEX_BITS;

    /** Null wherever {@link #occupiedSlots} has no bit. */
    final @Nullable Slot[] slots = new Slot[SLOT_COUNT];

    long occupiedSlots;

    /** The slots that have an unsorted list in or below them. */
    long unsortedSlots;

    @Nullable
    Slot parent;

    @Nullable
    Ring nextSpare;

    /** Any one deadline that the ring covers. */
    long anchor;

    private int slotWidthBits;

    /** Makes this the finest ring that covers two different deadlines, and so all between them. */
    void span(long one, long other) {
        int highestDifferingBit = Long.SIZE - 1 - Long.numberOfLeadingZeros(one ^ other);
        // Whole multiples of six bits, so that any finer ring fits inside a single slot.
        slotWidthBits = highestDifferingBit / INDEX_BITS * INDEX_BITS;
        anchor = one;
    }

    boolean covers(long deadline) {
        return ((deadline ^ anchor) >>> slotWidthBits) >>> INDEX_BITS == 0;
    }

    int indexOf(long deadline) {
        // Flipping the sign bit puts negative deadlines first.
        return (int) ((deadline ^ Long.MIN_VALUE) >>> slotWidthBits) & (SLOT_COUNT - 1);
    }

    /** The earliest slot of a non-empty set of occupied ones. */
    Slot firstOf(long slotBits) {
        return requireNonNull(slots[Long.numberOfTrailingZeros(slotBits)]);
    }
}
