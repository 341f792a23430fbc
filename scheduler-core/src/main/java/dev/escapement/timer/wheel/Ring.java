package dev.escapement.timer.wheel;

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

    /**
     * Makes this ring cover two different deadlines, and put them in different slots. Within that, the width is such
     * that entries spread evenly between the two come 24 to 48 to a slot: enough to be worth a chunk, and seldom more
     * than one holds.
     */
    void span(long lowest, long highest, long entries) {
        long halfGap = ((highest - lowest) >>> 1) / entries;
        int evenWidthBits = highestBit(3 * halfGap) + 5;
        int differingBit = highestBit(lowest ^ highest);
        slotWidthBits = Math.min(differingBit, Math.max(evenWidthBits, differingBit - INDEX_BITS + 1));
        anchor = lowest;
    }

    /** Makes this the finest ring that has a narrower one within a single slot, and covers a deadline outside it. */
    void enclose(Ring narrow, long deadline) {
        int differingBit = highestBit(narrow.anchor ^ deadline);
        slotWidthBits = Math.max(narrow.slotWidthBits + INDEX_BITS, differingBit - INDEX_BITS + 1);
        anchor = deadline;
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

    private static int highestBit(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
    }
}
