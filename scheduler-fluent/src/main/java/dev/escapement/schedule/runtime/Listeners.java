package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.Skip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a schedule's listeners of each event. It allocates nothing and never throws, whatever they do. */
final class Listeners {
    /** For a schedule with none. Its default methods log trouble. */
    static final Listeners LOGGING = new Listeners(List.of(new ExecutionListener() {}));

    private enum Event {
        START,
        SUCCESS,
        FAILURE,
        SKIP,
        END
    }

    private final ExecutionListener[] listeners;

    private Listeners(List<ExecutionListener> listeners) {
        this.listeners = listeners.toArray(new ExecutionListener[0]);
    }

    static Listeners of(List<ExecutionListener> given) {
        return given.isEmpty() ? LOGGING : new Listeners(given);
    }

    void started(Run run) {
        tell(Event.START, run, null);
    }

    void succeeded(Run run, @Nullable Object result) {
        tell(Event.SUCCESS, run, result);
    }

    void failed(Run run, Throwable failure) {
        tell(Event.FAILURE, run, failure);
    }

    void skipped(Skip skip) {
        tell(Event.SKIP, skip, null);
    }

    void ended(ScheduleEnd end) {
        tell(Event.END, end, null);
    }

    private void tell(Event event, Object subject, @Nullable Object outcome) {
        for (ExecutionListener listener : listeners) {
            try {
                switch (event) {
                    case START -> listener.onStart((Run) subject);
                    case SUCCESS -> listener.onSuccess((Run) subject, outcome);
                    case FAILURE -> listener.onFailure((Run) subject, (Throwable) requireNonNull(outcome));
                    case SKIP -> listener.onSkip((Skip) subject);
                    case END -> listener.onEnd((ScheduleEnd) subject);
                }
            } catch (Throwable failure) {
                try {
                    RuntimeLog.error("A listener threw when told of: {}", subject, failure);
                } catch (OutOfMemoryError full) {
                    // Even the text takes memory, the first time.
                }
            }
        }
    }
}
