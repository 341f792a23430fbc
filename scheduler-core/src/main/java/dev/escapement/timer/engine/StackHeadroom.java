package dev.escapement.timer.engine;

/**
 * Makes a stack overflow happen before a step that must not be left half done, and not in the middle of it. For rare
 * paths on users' threads: it takes about a microsecond.
 */
final class StackHeadroom {
    /** Even as the smallest compiled frames, these take more stack than the bookkeeping does when interpreted. */
    private static final int FRAMES = 400;

    private StackHeadroom() {}

    static void require() {
        descend(FRAMES);
    }

    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        }
    }
}
