package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Locale;
import java.util.function.Consumer;

/** Warns of tasks that hold up the timer's thread, at most once in ten seconds. Not thread-safe. */
final class SlowTaskReporter {
    static final long QUIET_PERIOD_NS = SECONDS.toNanos(10);

    private final long thresholdNs;
    private final Consumer<String> warnings;
    private long quietUntilNs;
    private long unreported;

    SlowTaskReporter(long thresholdNs, Consumer<String> warnings) {
        this.thresholdNs = thresholdNs;
        this.warnings = warnings;
    }

    void ran(Object task, long startNs, long endNs) {
        if (endNs - startNs > thresholdNs) {
            report(task, endNs - startNs, endNs);
        }
    }

    private void report(Object task, long durationNs, long nowNs) {
        if (nowNs < quietUntilNs) {
            unreported++;
            return;
        }
        warnings.accept(String.format(
                Locale.ROOT,
                "%s held up the timer thread for %.3f ms%s. Other timers wait meanwhile: shorten the task, or run it"
                        + " on an executor.",
                TimerLog.nameOf(task),
                durationNs / 1e6,
                unreported == 0 ? "" : " (and " + unreported + " more slow runs since the last warning)"));
        unreported = 0;
        quietUntilNs = nowNs + QUIET_PERIOD_NS;
    }
}
