package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a schedule has been paused, on its plan's axis, for as long as a run of that time may be waiting. Thread-safe. */
final class Pauses {
    /** {@code until} is null while the pause lasts. */
    record Pause(
            Instant from, @Nullable Instant until, @Nullable Pause earlier) {}

    /** Null if no run can be affected. */
    volatile @Nullable Pause latest;

    synchronized void pause(Instant now) {
        if (!isPaused()) {
            latest = new Pause(now, null, latest);
        }
    }

    /** {@code nextDue} is the time of the first run that has yet to be dealt with, if that is known. */
    synchronized void resume(Instant now, @Nullable Instant nextDue) {
        Pause pause = latest;
        if (pause != null && pause.until == null) {
            Pause earlier = pause.earlier;
            boolean keepEarlier =
                    earlier != null && (nextDue == null || nextDue.isBefore(requireNonNull(earlier.until)));
            latest = nextDue != null && nextDue.isAfter(now)
                    ? null
                    : new Pause(pause.from, now, keepEarlier ? earlier : null);
        }
    }

    boolean isPaused() {
        Pause pause = latest;
        return pause != null && pause.until == null;
    }

    /** Whether the schedule is paused, or was when a run fell due. */
    boolean skips(Instant due) {
        for (Pause pause = latest; pause != null; pause = pause.earlier) {
            if (pause.until == null || (!due.isBefore(pause.from) && due.isBefore(pause.until))) {
                return true;
            }
            if (!due.isBefore(pause.until)) {
                // The rest ended earlier still.
                return false;
            }
        }
        return false;
    }
}
