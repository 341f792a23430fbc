package dev.escapement.timer.wheel;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Keeps the rings and slots that a wheel is done with, so that a wheel in steady state allocates nothing. */
final class SlotPool {
    private @Nullable Ring rings;
    private @Nullable Slot slots;
    private long ringCount;
    private long slotCount;

    /** Allocates whatever is missing. A wheel calls this before a change, so running out of memory corrupts nothing. */
    void reserve(long ringsWanted, long slotsWanted) {
        while (ringCount < ringsWanted) {
            give(new Ring());
        }
        while (slotCount < slotsWanted) {
            give(new Slot());
        }
    }

    Ring takeRing() {
        Ring ring = requireNonNull(rings);
        rings = ring.nextSpare;
        ringCount--;
        return ring;
    }

    Slot takeSlot() {
        Slot slot = requireNonNull(slots);
        slots = slot.nextSpare;
        slotCount--;
        return slot;
    }

    void give(Ring ring) {
        ring.nextSpare = rings;
        rings = ring;
        ringCount++;
    }

    void give(Slot slot) {
        slot.nextSpare = slots;
        slots = slot;
        slotCount++;
    }
}
