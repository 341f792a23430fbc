package dev.escapement.timer.thread;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.timer.engine.TimerLog;
import java.math.BigDecimal;

/** Warns of user code that holds up the timer's thread, at most once in ten seconds. Not thread-safe. */
final class SlowTaskReporter {
    static final long QUIET_PERIOD_NS = SECONDS.toNanos(10);

    private static final String SLOW_TASK = "{} held up the timer thread for {} ms{}. Other timers wait meanwhile:"
            + " shorten the task, or run it on an executor.";
    private static final String SLOW_RECORDER = "The lateness recorder {} held up the timer thread for {} ms{}. Timers"
            + " wait meanwhile: make it quicker, or remove it.";

    private final long thresholdNs;
    private long quietUntilNs;
    private long unreported;

    SlowTaskReporter(long thresholdNs) {
        this.thresholdNs = thresholdNs;
    }

    void taskRan(Object task, long startNs, long endNs) {
        if (endNs - startNs > thresholdNs) {
            report(false, task, endNs - startNs, endNs);
        }
    }

    void recorderRan(Object recorder, long startNs, long endNs) {
        if (endNs - startNs > thresholdNs) {
            report(true, recorder, endNs - startNs, endNs);
        }
    }

    private void report(boolean isRecorder, Object culprit, long durationNs, long nowNs) {
        if (nowNs < quietUntilNs) {
            unreported++;
            return;
        }
        try {
            TimerLog.warn(
                    isRecorder ? SLOW_RECORDER : SLOW_TASK,
                    culprit,
                    BigDecimal.valueOf(durationNs / 1_000, 3),
                    unreported == 0 ? "" : " (and " + unreported + " more slow runs since the last warning)");
            unreported = 0;
        } catch (VirtualMachineError | LinkageError noMemoryForTheText) {
            unreported++;
        }
        quietUntilNs = nowNs + QUIET_PERIOD_NS;
    }
}
