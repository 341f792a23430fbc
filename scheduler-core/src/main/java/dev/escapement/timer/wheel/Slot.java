package dev.escapement.timer.wheel;

import org.jspecify.annotations.Nullable;

/**
 * One range of deadlines: a list of chunks, and perhaps a finer {@link Ring} that holds more entries.
 *
 * <p>Equal deadlines keep their order of arrival with no sequence number, because of two rules. A sorted list holds
 * the earlier arrivals of any deadline that it shares with the child. An unsorted list holds the later ones, and is
 * only ever emptied into the child, front first.
 */
final class Slot {
    /** A list this short can be sorted at short notice: it takes about ten microseconds. */
    static final int SHORT_LIST = 512;

    /** The ring this slot is part of; null for the root. */
    @Nullable
    Ring owner;

    int index;

    @Nullable
    Ring child;

    @Nullable
    Chunk first;

    @Nullable
    Chunk last;

    long count;

    /** The first deadline of a sorted list, a lower bound for an unsorted one, and {@code Long.MAX_VALUE} if empty. */
    long floor = Long.MAX_VALUE;

    /** An upper bound. Removals leave it as it is, which keeps the first rule. */
    long ceiling = Long.MIN_VALUE;

    /** True only while the list has entries. */
    boolean unsorted;

    @Nullable
    Slot nextSpare;

    /** The earliest slot of the child, if there is one. */
    @Nullable
    Slot firstBelow() {
        return child == null ? null : child.firstOf(child.occupiedSlots);
    }

    boolean hasUnsortedWithin() {
        return unsorted || (child != null && child.unsortedSlots != 0);
    }

    /**
     * Whether a deadline may join the list. A long list refuses one that would spoil its order or lower its floor:
     * either would make a near timer wait for the whole list to be sorted.
     */
    boolean accepts(long deadline) {
        return (child == null && count <= SHORT_LIST) || (count > 0 && deadline >= (unsorted ? floor : ceiling));
    }

    /** Adds an entry that the list {@link #accepts}, and returns whether that put the list out of order. */
    boolean add(long deadline, WheelEntry entry, ChunkPool chunks) {
        Chunk chunk = last == null ? extend(chunks) : last;
        boolean spoiled = false;
        if (!unsorted && chunk == first && count < Chunk.CAPACITY) {
            chunk.insertInOrder(deadline, entry);
        } else {
            (chunk.tail < Chunk.CAPACITY ? chunk : extend(chunks)).append(deadline, entry);
            spoiled = !unsorted && deadline < ceiling;
            unsorted |= spoiled;
        }
        floor = Math.min(floor, deadline);
        ceiling = Math.max(ceiling, deadline);
        count++;
        return spoiled;
    }

    /** Accounts for entries that have been taken out of one of the list's chunks. */
    void shrank(Chunk chunk, int removed, ChunkPool chunks) {
        count -= removed;
        if (chunk.size() == 0) {
            unlink(chunk);
            chunks.give(chunk);
        }
        if (first == null) {
            floor = Long.MAX_VALUE;
            ceiling = Long.MIN_VALUE;
            unsorted = false;
        } else if (!unsorted) {
            floor = first.deadlines[first.head];
        }
    }

    private Chunk extend(ChunkPool chunks) {
        Chunk chunk = chunks.take();
        chunk.slot = this;
        chunk.previous = last;
        if (last == null) {
            first = chunk;
        } else {
            last.next = chunk;
        }
        last = chunk;
        return chunk;
    }

    private void unlink(Chunk chunk) {
        if (chunk.previous == null) {
            first = chunk.next;
        } else {
            chunk.previous.next = chunk.next;
        }
        if (chunk.next == null) {
            last = chunk.previous;
        } else {
            chunk.next.previous = chunk.previous;
        }
    }
}
