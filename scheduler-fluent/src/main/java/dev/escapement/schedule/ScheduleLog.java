package dev.escapement.schedule;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** What is logged when no listener takes a problem over. */
final class ScheduleLog {
    private static final Logger LOG = LoggerFactory.getLogger("dev.escapement.schedule");

    private ScheduleLog() {}

    static void failed(Run run, Throwable failure) {
        if (!run.logged) {
            run.logged = true;
            LOG.atLevel(run.willRetry ? Level.WARN : Level.ERROR)
                    .setCause(failure)
                    .log(run.willRetry ? "{} failed, and will be tried again" : "{} failed", run);
        }
    }

    static void skipped(Skip skip) {
        // An overloaded schedule would otherwise be slowed further by its own warnings.
        if (Long.bitCount(skip.troubleNumber) == 1 && !skip.logged) {
            skip.logged = true;
            LOG.warn(
                    "{} (such skips so far: {})",
                    skip,
                    skip.troubleNumber,
                    skip.cause().orElse(null));
        }
    }

    static void ended(ScheduleEnd end) {
        if (end.logged) {
            return;
        }
        end.logged = true;
        if (end.reason() == ScheduleEnd.Reason.FAILED) {
            LOG.error("{}", end, end.cause().orElse(null));
        } else if (end.reason() == ScheduleEnd.Reason.EXECUTOR_SHUT_DOWN) {
            LOG.info("{}", end);
        }
    }
}
