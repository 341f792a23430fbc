package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Occurrence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The schedules that run {@code after} one. Thread-safe. */
public final class Successors {
    /** Its methods are called on the predecessor's thread, and must be quick. */
    public interface Successor {
        int priority();

        /** {@code failure} is null if the run succeeded. */
        void predecessorFinished(Occurrence run, @Nullable Throwable failure);

        void predecessorEnded(ScheduleEnd end);
    }

    /** A successor that starts this soon after its predecessor counts as starting with it. */
    public static final Duration START_UP = Duration.ofSeconds(5);

    private static final int MOST_KEPT = 1_000;

    private final List<Successor> successors = new CopyOnWriteArrayList<>();
    private volatile @Nullable ScheduleEnd end;
    private volatile @Nullable List<UnplannedRuns.Outcome> firstRuns;
    private BooleanSupplier isStartUpOver = () -> true;

    /** A run that is due at once may be over before the next statement has started its successor. */
    synchronized void keepFirstRuns(MonotonicClock clock) {
        long untilNanoTime = clock.nanoTime() + START_UP.toNanos();
        isStartUpOver = () -> clock.nanoTime() - untilNanoTime > 0;
        firstRuns = new ArrayList<>();
    }

    public void add(Successor successor) {
        synchronized (this) {
            successors.add(
                    (int) successors.stream()
                            .filter(other -> other.priority() >= successor.priority())
                            .count(),
                    successor);
            List<UnplannedRuns.Outcome> missed = requireNonNullElse(stillKept(), List.of());
            // Under the lock, to keep their order. The successor is not yet in a queue, so this calls nothing of the
            // user's.
            missed.forEach(outcome -> successor.predecessorFinished(outcome.run(), outcome.failure()));
        }
        // Pairs with the write in ended. If both see the other, it is told twice, which does no harm.
        ScheduleEnd already = end;
        if (already != null) {
            successor.predecessorEnded(already);
        }
    }

    public synchronized void remove(Successor successor) {
        successors.remove(successor);
    }

    public void finished(Occurrence run, @Nullable Throwable failure) {
        Iterator<Successor> waiting = firstRuns == null
                ? successors.iterator()
                : keep(new UnplannedRuns.Outcome(run.forSuccessor(), failure));
        waiting.forEachRemaining(successor -> successor.predecessorFinished(run.forSuccessor(), failure));
    }

    /** Returns those that will not find it among the first runs. */
    private synchronized Iterator<Successor> keep(UnplannedRuns.Outcome outcome) {
        List<UnplannedRuns.Outcome> kept = stillKept();
        if (kept != null) {
            kept.add(outcome);
        }
        return successors.iterator();
    }

    private @Nullable List<UnplannedRuns.Outcome> stillKept() {
        if (firstRuns != null && (firstRuns.size() >= MOST_KEPT || isStartUpOver.getAsBoolean())) {
            firstRuns = null;
        }
        return firstRuns;
    }

    public void ended(ScheduleEnd how) {
        end = how;
        successors.forEach(successor -> successor.predecessorEnded(how));
    }
}
