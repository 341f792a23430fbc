package dev.escapement.timer.engine;

/** The latest few stretches of time of one kind, in order. It allocates nothing. Not thread-safe. */
final class Spans {
    private static final int CAPACITY = 64;

    private final long[] startsNs = new long[CAPACITY];
    private final long[] endsNs = new long[CAPACITY];
    private long count;

    void add(long startNs, long endNs) {
        int index = (int) (count++ % CAPACITY);
        startsNs[index] = startNs;
        endsNs[index] = endNs;
    }

    /** How much of the time since an instant they cover, counting as covered any that is too long ago to tell. */
    long mostSinceNs(long fromNs) {
        long totalNs = 0;
        for (long each = count - 1; each >= 0; each--) {
            int index = (int) (each % CAPACITY);
            if (endsNs[index] <= fromNs) {
                break;
            } else if (each == count - CAPACITY) {
                return totalNs + endsNs[index] - fromNs;
            }
            totalNs += endsNs[index] - Math.max(fromNs, startsNs[index]);
        }
        return totalNs;
    }
}
