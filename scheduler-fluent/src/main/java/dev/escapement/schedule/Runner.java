package dev.escapement.schedule;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs or skips one occurrence, tells the listeners, and keeps the score. One thread at a time acts; any may read. */
final class Runner<T> {
    private final ScheduleHandle<T> handle;
    private final Job<T> job;
    private final Listeners listeners;

    private volatile long runCount;
    private volatile @Nullable T lastResult;
    private volatile @Nullable Throwable lastFailure;
    private long troubledSkips;

    Runner(ScheduleHandle<T> handle, Job<T> job, Listeners listeners) {
        this.handle = handle;
        this.job = job;
        this.listeners = listeners;
    }

    void run(Occurrence occurrence, Instant now) {
        long number = runCount + 1;
        runCount = number;
        Run run = new Run(handle, number, occurrence, now);
        listeners.started(run);
        T result;
        try {
            result = job.run(run);
        } catch (Throwable failure) {
            record(null, failure);
            listeners.failed(run, failure);
            return;
        }
        record(result, null);
        listeners.succeeded(run, result);
    }

    void skip(Skip.Reason reason, Occurrence first, long count, Instant now, @Nullable Throwable cause) {
        boolean asked = reason == Skip.Reason.EXCLUDED
                || reason == Skip.Reason.PAUSED
                || reason == Skip.Reason.CLAIMED_ELSEWHERE;
        listeners.skipped(new Skip(handle, reason, first.time(), now, count, cause, asked ? 0 : ++troubledSkips));
    }

    long runCount() {
        return runCount;
    }

    Optional<T> lastResult() {
        return Optional.ofNullable(lastResult);
    }

    Optional<Throwable> lastFailure() {
        return Optional.ofNullable(lastFailure);
    }

    private void record(@Nullable T result, @Nullable Throwable failure) {
        // A volatile write costs a fence, and most runs change neither.
        if (result != null || lastResult != null) {
            lastResult = result;
        }
        if (failure != null || lastFailure != null) {
            lastFailure = failure;
        }
    }
}
