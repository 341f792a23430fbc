package dev.escapement.timer;

import static java.util.Objects.requireNonNull;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports failures without ever throwing, whatever the user's handler or {@code toString} does. */
final class TimerLog {
    static final Logger LOG = LoggerFactory.getLogger("dev.escapement.timer");

    static final ErrorHandler LOGGING_HANDLER = (task, failure) -> LOG.error("{} failed", nameOf(task), failure);

    private static final int MAX_NAME_LENGTH = 200;

    private TimerLog() {}

    static void report(ErrorHandler handler, Object task, Throwable failure) {
        try {
            handler.onError(task, failure);
        } catch (Throwable handlerFailure) {
            try {
                LOGGING_HANDLER.onError(task, failure);
                LOG.error("The error handler threw while it handled that failure", handlerFailure);
            } catch (Throwable ignored) {
                // The log itself is broken or memory has run out. The other timers must still run.
            }
        }
    }

    /** The task's own description, kept to one line so that it cannot pass for another log entry. */
    static String nameOf(Object task) {
        String name;
        try {
            name = requireNonNull(task.toString());
        } catch (Throwable unprintable) {
            return task.getClass().getName();
        }
        String bounded = name.length() > MAX_NAME_LENGTH ? name.substring(0, MAX_NAME_LENGTH) + "..." : name;
        return bounded.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
