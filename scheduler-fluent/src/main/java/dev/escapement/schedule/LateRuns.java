package dev.escapement.schedule;

import java.time.Duration;

/** What a schedule does about runs that are overdue, after a stall, a clock step or a restart. Immutable. */
public final class LateRuns {
    private static final LateRuns LATEST = new LateRuns(false, Long.MAX_VALUE);
    private static final LateRuns CATCH_UP = new LateRuns(true, Long.MAX_VALUE);

    final boolean catchesUp;
    final long windowNs;

    private LateRuns(boolean catchesUp, long windowNs) {
        this.catchesUp = catchesUp;
        this.windowNs = windowNs;
    }

    /** {@return the default: the latest overdue run happens, and the rest are reported as missed} */
    public static LateRuns runLatest() {
        return LATEST;
    }

    /** {@return the rule that every overdue run happens, oldest first} */
    public static LateRuns catchUp() {
        return CATCH_UP;
    }

    /**
     * As {@link #runLatest}, but the latest is skipped too if it is too late.
     *
     * @param window how late a run may start
     * @return the rule
     * @throws IllegalArgumentException unless the window is longer than zero
     */
    public static LateRuns skipIfLaterThan(Duration window) {
        return new LateRuns(
                false, Times.checkPositive("skipIfLaterThan", window).toNanos());
    }

    @Override
    public String toString() {
        if (windowNs != Long.MAX_VALUE) {
            return "skipping runs over " + Words.of(Duration.ofNanos(windowNs)) + " late";
        }
        return catchesUp ? "catching up on late runs" : "running only the latest late run";
    }
}
