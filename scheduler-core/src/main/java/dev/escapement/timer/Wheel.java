package dev.escapement.timer;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchy of hashed wheels that yields entries in exact deadline order, ties in order of arrival. It is
 * single-threaded and knows no clock; a deadline is any {@code long}.
 *
 * <p>There is no tick. An entry is appended to the list of the slot that covers it, and lists are put in order only
 * when their time nears: a short one in place, a long one by dealing it into a finer ring. Most timers are cancelled
 * before that, and a list that arrives in order (a constant time-out, a crowd on one deadline) is never touched.
 * {@link #sortStep} lets the owner do that work early and in small pieces; whatever is left, {@link #firstDue} does.
 *
 * <p>Rings nest at most eleven deep, which bounds both an insertion and the number of times an entry moves.
 */
final class Wheel {
    private static final int MOVES_PER_STEP = 16;
    private static final int INITIAL_RINGS = 16;
    private static final int INITIAL_SLOTS = 256;

    final Slot root = new Slot();
    private final SpareParts spares = new SpareParts();

    Wheel() {
        spares.reserve(INITIAL_RINGS, INITIAL_SLOTS);
    }

    /** Adds an entry that is on no list. */
    void add(WheelEntry entry) {
        reserveForOneInsertion();
        insert(root, entry);
    }

    /** Takes an entry off whichever list it is on, if any. */
    void remove(WheelEntry entry) {
        WheelEntry before = entry.previous;
        boolean alone = before == entry.next;
        entry.unlink();
        if (alone && before instanceof Slot slot) {
            emptied(slot);
        }
    }

    /** The first entry, left in place, if its deadline is at or before {@code now}. */
    @Nullable
    WheelEntry firstDue(long now) {
        while (true) {
            WheelEntry front = front();
            if (front instanceof Slot unsorted && unsorted.floor <= now) {
                sortStep(unsorted);
            } else {
                return front == null || boundOf(front) > now ? null : front;
            }
        }
    }

    /** No entry is earlier than this. It is exact once the front is sorted, and {@code Long.MAX_VALUE} when empty. */
    long earliestBound() {
        WheelEntry front = front();
        return front == null ? Long.MAX_VALUE : boundOf(front);
    }

    /** No entry that awaits sorting is earlier than this; {@code Long.MAX_VALUE} if there is none. */
    long unsortedBound() {
        Slot slot = firstUnsorted();
        return slot == null ? Long.MAX_VALUE : slot.floor;
    }

    /** Does a small, bounded piece of the most urgent sorting. */
    void sortStep() {
        Slot slot = firstUnsorted();
        if (slot != null) {
            sortStep(slot);
        }
    }

    private void sortStep(Slot slot) {
        if (slot.isShortLeaf()) {
            slot.sortInPlace();
            publishOrder(slot);
            return;
        }
        for (int moves = 0; moves < MOVES_PER_STEP && slot.hasEntries(); moves++) {
            reserveForOneInsertion();
            WheelEntry entry = slot.next;
            entry.unlink();
            insert(slotBelow(slot, entry.deadline), entry);
        }
        if (!slot.hasEntries()) {
            emptied(slot);
        }
    }

    /** Visits every entry. Equal deadlines come in their order of arrival, and nothing else is in order. The visitor must not change the wheel. */
    void forEach(Consumer<WheelEntry> visitor) {
        visit(root, visitor);
    }

    private static void visit(Slot slot, Consumer<WheelEntry> visitor) {
        // See Slot for which of the list and the child has the earlier arrivals.
        if (slot.unsorted) {
            visitChild(slot, visitor);
        }
        for (WheelEntry entry = slot.next; entry != slot; entry = entry.next) {
            visitor.accept(entry);
        }
        if (!slot.unsorted) {
            visitChild(slot, visitor);
        }
    }

    private static void visitChild(Slot slot, Consumer<WheelEntry> visitor) {
        Ring ring = slot.child;
        if (ring != null) {
            for (long left = ring.occupiedSlots; left != 0; left &= left - 1) {
                visit(ring.firstOf(left), visitor);
            }
        }
    }

    /**
     * The first entry, or an unsorted slot that may hide an earlier one, or null when empty.
     *
     * <p>Two lists on one path are rare, so they must not have a branch of their own: the JIT would leave it out, and
     * on meeting it throw away the whole firing path, for milliseconds.
     */
    private @Nullable WheelEntry front() {
        WheelEntry first = null;
        long firstDeadline = Long.MAX_VALUE;
        Slot unsorted = null;
        long unsortedFloor = Long.MAX_VALUE;
        for (Slot slot = root; slot != null; slot = slot.firstBelow()) {
            if (slot.sortedBound() < firstDeadline) {
                first = slot.next;
                firstDeadline = first.deadline;
            }
            if (slot.unsortedBound() < unsortedFloor) {
                unsorted = slot;
                unsortedFloor = slot.floor;
            }
        }
        if (unsortedFloor < firstDeadline) {
            return unsorted;
        }
        return first != null ? first : firstAtTheEndOfTime();
    }

    /** The first entry, given that every deadline is {@code Long.MAX_VALUE}. */
    private @Nullable WheelEntry firstAtTheEndOfTime() {
        Slot slot = root;
        while (slot != null && !slot.hasEntries()) {
            slot = slot.firstBelow();
        }
        return slot == null ? null : slot.next;
    }

    private static long boundOf(WheelEntry front) {
        return front instanceof Slot unsorted ? unsorted.floor : front.deadline;
    }

    private @Nullable Slot firstUnsorted() {
        Slot first = null;
        long firstFloor = Long.MAX_VALUE;
        Slot slot = root;
        while (true) {
            if (slot.unsortedBound() < firstFloor) {
                first = slot;
                firstFloor = slot.floor;
            }
            Ring ring = slot.child;
            if (ring == null || ring.unsortedSlots == 0) {
                return first;
            }
            slot = ring.firstOf(ring.unsortedSlots);
        }
    }

    /** Makes the rings and slots that sorting this many entries normally takes. */
    void reserveFor(int entries) {
        spares.reserve(INITIAL_RINGS + entries / 32, INITIAL_SLOTS + entries);
    }

    /** After this, one {@link #add} cannot run out of memory. */
    void reserveForOneInsertion() {
        spares.reserve(1, 2);
    }

    private void insert(Slot start, WheelEntry entry) {
        Slot slot = start;
        while (!slot.accepts(entry.deadline)) {
            slot = slotBelow(slot, entry.deadline);
        }
        if (slot.append(entry)) {
            publishOrder(slot);
        }
    }

    /** The slot for a deadline in a slot's child, which is made or widened as needed. */
    private Slot slotBelow(Slot slot, long deadline) {
        Ring ring = slot.child;
        if (ring == null) {
            ring = attachRing(slot, Math.min(slot.floor, deadline), Math.max(slot.ceiling, deadline));
        } else if (!ring.covers(deadline)) {
            Ring narrow = ring;
            ring = attachRing(slot, narrow.anchor, deadline);
            Slot holder = slotIn(ring, narrow.anchor);
            holder.child = narrow;
            narrow.parent = holder;
            publishOrder(holder);
        }
        return slotIn(ring, deadline);
    }

    private Ring attachRing(Slot parent, long one, long other) {
        Ring ring = spares.takeRing();
        ring.span(one, other);
        ring.parent = parent;
        parent.child = ring;
        return ring;
    }

    private Slot slotIn(Ring ring, long deadline) {
        int index = ring.indexOf(deadline);
        Slot slot = ring.slots[index];
        if (slot == null) {
            slot = spares.takeSlot();
            slot.owner = ring;
            slot.index = index;
            ring.slots[index] = slot;
            ring.occupiedSlots |= 1L << index;
        }
        return slot;
    }

    /** Carries a change in whether a slot needs sorting up through the bitmaps above it. */
    private static void publishOrder(Slot changed) {
        Slot slot = changed;
        for (Ring ring = slot.owner; ring != null; ring = slot.owner) {
            long bit = 1L << slot.index;
            if (slot.hasUnsortedWithin() == ((ring.unsortedSlots & bit) != 0)) {
                return;
            }
            ring.unsortedSlots ^= bit;
            slot = requireNonNull(ring.parent);
        }
    }

    /** Gives back a slot whose list has emptied, and each ring and slot above that this leaves empty. */
    private void emptied(Slot start) {
        Slot slot = start;
        if (slot.unsorted) {
            slot.unsorted = false;
            publishOrder(slot);
        }
        for (Ring ring = slot.owner; ring != null && slot.child == null && !slot.hasEntries(); ring = slot.owner) {
            ring.slots[slot.index] = null;
            ring.occupiedSlots &= ~(1L << slot.index);
            spares.give(slot);
            if (ring.occupiedSlots != 0) {
                return;
            }
            slot = requireNonNull(ring.parent);
            slot.child = null;
            spares.give(ring);
        }
    }
}
