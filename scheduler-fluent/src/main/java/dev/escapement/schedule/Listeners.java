package dev.escapement.schedule;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a schedule's listeners of each event. Never throws, whatever they do. */
final class Listeners {
    private static final ExecutionListener LOGGING = new ExecutionListener() {};

    private final ExecutionListener[] listeners;
    private final boolean anyGiven;

    Listeners(List<ExecutionListener> given) {
        anyGiven = !given.isEmpty();
        listeners = anyGiven ? given.toArray(new ExecutionListener[0]) : new ExecutionListener[] {LOGGING};
    }

    /** The one event ahead of the task, so it is written out: a lambda here would be linked at the deadline. */
    void started(Run run) {
        if (anyGiven) {
            for (ExecutionListener listener : listeners) {
                try {
                    listener.onStart(run);
                } catch (Throwable failure) {
                    log(run, failure);
                }
            }
        }
    }

    void succeeded(Run run, @Nullable Object result) {
        if (anyGiven) {
            tell(run, listener -> listener.onSuccess(run, result));
        }
    }

    void failed(Run run, Throwable failure) {
        tell(run, listener -> listener.onFailure(run, failure));
    }

    void skipped(Skip skip) {
        tell(skip, listener -> listener.onSkip(skip));
    }

    void ended(ScheduleEnd end) {
        tell(end, listener -> listener.onEnd(end));
    }

    private void tell(Object subject, Consumer<ExecutionListener> event) {
        for (ExecutionListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (Throwable failure) {
                log(subject, failure);
            }
        }
    }

    private static void log(Object subject, Throwable failure) {
        try {
            ScheduleLog.LOG.error("A listener threw when told of: {}", subject, failure);
        } catch (Throwable ignored) {
            // The log itself is broken, and the schedule must still go on.
        }
    }
}
