package dev.escapement.timer.engine;

import dev.escapement.timer.wheel.Wheel;
import dev.escapement.timer.wheel.WheelEntry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The driver's own copy of the wheel's first few entries, so that starting one takes no lock and changes no list. The
 * entries stay in the wheel, where a shutdown finds them, and the copy can be thrown away at any time. It is good for as
 * long as the inbox announces nothing earlier.
 */
final class NextDue {
    private static final int CAPACITY = 32;

    private final long[] placesNs = new long[CAPACITY];

    private final @Nullable WheelEntry[] entries = new WheelEntry[CAPACITY];
    private int position;
    private int count;

    /** The place of the next entry, or {@link Nanos#NEVER} if the copy is used up. */
    long firstNs = Nanos.NEVER;

    /** Keeps the compiler from removing the reads in {@link #fetch}. */
    @SuppressWarnings("unused")
    private int fetched;

    /**
     * Whether the driver is starting, running or accounting for a task. It is set before the claim, so whoever sees
     * the claim's outcome sees this too.
     */
    volatile boolean firing;

    /** When it took that task up. Published by the write of {@link #firing}. */
    long firingSinceNs;

    void clear() {
        Arrays.fill(entries, position, count, null);
        position = 0;
        count = 0;
        firstNs = Nanos.NEVER;
    }

    /** The copy must be clear, and the wheel must have a first entry. */
    void copyFrom(Wheel wheel, long limitNs) {
        count = wheel.copyFirst(limitNs, placesNs, entries);
        firstNs = count > 0 ? placesNs[0] : Nanos.NEVER;
        fetch();
    }

    /** Reads each entry and its task now, so that their cache misses overlap and none falls at a deadline. */
    void fetch() {
        int found = 0;
        for (int i = position; i < count; i++) {
            found += entries[i] instanceof TimerEntry entry && entry.peekTask() instanceof Runnable ? 1 : 0;
        }
        fetched = found;
    }

    /** The next entry; null if there is none, or only a revoked ticket was in its place. */
    @Nullable
    TimerEntry peek() {
        return position < count && entries[position] instanceof TimerEntry entry ? entry : null;
    }

    /** The task that the driver is in, if any. Any thread may ask, for a hint. */
    @Nullable
    Object firingTask() {
        int index = firing ? position : CAPACITY;
        return index < CAPACITY && entries[index] instanceof TimerEntry entry && entry.runner() != null
                ? entry.peekTask()
                : null;
    }

    /** Moves on from the entry that {@link #peek} returned. */
    void advance() {
        entries[position++] = null;
        firstNs = position < count ? placesNs[position] : Nanos.NEVER;
    }
}
