package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.plan.Occurrence;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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

    private final List<Successor> successors = new CopyOnWriteArrayList<>();
    private volatile @Nullable ScheduleEnd end;

    public void add(Successor successor) {
        synchronized (this) {
            successors.add(
                    (int) successors.stream()
                            .filter(other -> other.priority() >= successor.priority())
                            .count(),
                    successor);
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
        for (Successor successor : successors) {
            successor.predecessorFinished(run.forSuccessor(), failure);
        }
    }

    public void ended(ScheduleEnd how) {
        end = how;
        successors.forEach(successor -> successor.predecessorEnded(how));
    }
}
