package dev.escapement.timer.late;

import dev.escapement.timer.LateFiring;
import dev.escapement.timer.engine.TimerLog;
import java.time.Instant;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/** A report in a flight recording. It is committed a little after the firing, so it carries the deadline. */
@Name("dev.escapement.LateFiring")
@Label("Late Firing")
@Category("Escapement")
@StackTrace(false)
final class LateFiringEvent extends Event {
    @Label("Task")
    String task = "";

    @Label("Deadline")
    @Timestamp(Timestamp.MILLISECONDS_SINCE_EPOCH)
    long deadline;

    @Label("Lateness")
    @Timespan
    long lateness;

    @Label("Cause")
    String cause = "";

    @Label("Culprit")
    String culprit = "";

    /** Keeps the event's class, which is slow to load, from a JVM that is not recording. */
    static final class Writer {
        private Writer() {}

        static void write(LateFiring report, long sinceDeadlineNs) {
            if (FlightRecorder.isInitialized()) {
                LateFiringEvent event = new LateFiringEvent();
                event.task = TimerLog.nameOf(report.task());
                event.deadline = Instant.now().minusNanos(sinceDeadlineNs).toEpochMilli();
                event.lateness = report.latenessNanos();
                event.cause = report.cause().name();
                event.culprit = report.culprit().map(TimerLog::nameOf).orElse("");
                event.commit();
            }
        }
    }
}
