package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.ExecutionListener;
import java.util.Arrays;
import java.util.List;

/** Those who hear of all a scheduler's schedules. Thread-safe. */
public final class SchedulerListeners {
    volatile ExecutionListener[] added = {};

    /** Whether a flight recording hears of them too. The library's own schedules are not recorded. */
    final boolean recorded;

    /** For each schedule with no listener of its own. Its default methods log trouble. */
    private final Listeners logging;

    public SchedulerListeners(boolean recorded) {
        this.recorded = recorded;
        logging = new Listeners(List.of(new ExecutionListener() {}), this);
    }

    public synchronized void add(ExecutionListener listener) {
        ExecutionListener[] more = Arrays.copyOf(added, added.length + 1);
        more[more.length - 1] = requireNonNull(listener, "listener");
        added = more;
    }

    public Listeners with(List<ExecutionListener> own) {
        return own.isEmpty() ? logging : new Listeners(own, this);
    }
}
