package dev.escapement.timer;

/**
 * What a timer has done since it was made. Immutable. The figures are read one after another with no lock, so on a busy
 * timer they need not add up exactly.
 */
public final class TimerStats {
    private final long pending;
    private final long fired;
    private final long cancelled;
    private final long failed;
    private final long rejected;
    private final long worstLatenessNs;

    TimerStats(long pending, long fired, long cancelled, long failed, long rejected, long worstLatenessNs) {
        this.pending = pending;
        this.fired = fired;
        this.cancelled = cancelled;
        this.failed = failed;
        this.rejected = rejected;
        this.worstLatenessNs = worstLatenessNs;
    }

    /** {@return as {@link TimerService#pendingCount}} */
    public long pending() {
        return pending;
    }

    /** {@return the runs of tasks and alarms that the timer has made, or handed to its executor} */
    public long fired() {
        return fired;
    }

    /** {@return the futures that were cancelled, by a caller or a shutdown; alarms are not counted} */
    public long cancelled() {
        return cancelled;
    }

    /** {@return the runs that threw, or that the executor refused} */
    public long failed() {
        return failed;
    }

    /** {@return the tasks that the timer refused because it was full or shut down} */
    public long rejected() {
        return rejected;
    }

    /** {@return the most nanoseconds between a deadline and the timer's taking up its task} */
    public long worstLatenessNanos() {
        return worstLatenessNs;
    }

    @Override
    public String toString() {
        return pending + " pending, " + fired + " fired, " + cancelled + " cancelled, " + failed + " failed, "
                + rejected + " rejected, worst lateness " + worstLatenessNs + " ns";
    }
}
