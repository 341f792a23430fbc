package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.Skip;
import dev.escapement.schedule.plan.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import org.jspecify.annotations.Nullable;

/** Turns runs, failures and skips into JFR events. Their classes are loaded only once a recording is running. */
final class FlightEvents implements ExecutionListener {
    private final Map<Run, RunEvent> inProgress = new ConcurrentHashMap<>();

    @Category("Escapement")
    @StackTrace(false)
    abstract static class ScheduleEvent extends Event {
        @Label("Schedule")
        String schedule = "";

        @Label("Scheduled Time")
        @Timestamp(Timestamp.MILLISECONDS_SINCE_EPOCH)
        long scheduledTime;

        final void commit(ScheduleHandle<?> handle, Instant due) {
            schedule = handle.name();
            scheduledTime = due.toEpochMilli();
            commit();
        }
    }

    @Name("dev.escapement.ScheduleRun")
    @Label("Schedule Run")
    static final class RunEvent extends ScheduleEvent {
        @Label("Attempt")
        int attempt;

        @Label("Lateness")
        @Timespan
        long lateness;
    }

    @Name("dev.escapement.ScheduleFailure")
    @Label("Schedule Failure")
    static final class FailureEvent extends ScheduleEvent {
        @Label("Failure")
        String failure = "";

        @Label("Will Retry")
        boolean willRetry;
    }

    @Name("dev.escapement.ScheduleSkip")
    @Label("Schedule Skip")
    static final class SkipEvent extends ScheduleEvent {
        @Label("Reason")
        String reason = "";

        @Label("Count")
        long count;
    }

    private FlightEvents() {}

    /** Gives the consumer a listener when the first recording starts, and null when the last stops. */
    static void watchRecordings(Consumer<@Nullable ExecutionListener> consumer) {
        FlightRecorder.addListener(new FlightRecorderListener() {
            private @Nullable FlightEvents events;

            @Override
            public void recorderInitialized(FlightRecorder recorder) {
                // Here, and not at a run's deadline.
                List.of(RunEvent.class, FailureEvent.class, SkipEvent.class).forEach(FlightRecorder::register);
                update(recorder);
            }

            @Override
            public void recordingStateChanged(Recording recording) {
                update(FlightRecorder.getFlightRecorder());
            }

            private void update(FlightRecorder recorder) {
                boolean running;
                // The recorder's lock cannot be taken under this one, so the state is read again after it is published.
                do {
                    running = isRunning(recorder);
                    synchronized (this) {
                        events = !running ? null : events != null ? events : new FlightEvents();
                        consumer.accept(events);
                    }
                } while (running != isRunning(recorder));
            }
        });
    }

    private static boolean isRunning(FlightRecorder recorder) {
        return recorder.getRecordings().stream().anyMatch(each -> each.getState() == RecordingState.RUNNING);
    }

    @Override
    public void onStart(Run run) {
        RunEvent event = new RunEvent();
        event.attempt = run.attempt();
        event.lateness = Times.nanosBetween(run.scheduledTime(), run.startTime());
        inProgress.put(run, event);
        event.begin();
    }

    @Override
    public void onSuccess(Run run, @Nullable Object result) {
        RunEvent event = inProgress.remove(run);
        if (event != null) {
            event.commit(run.handle(), run.scheduledTime());
        }
    }

    @Override
    public void onFailure(Run run, Throwable failure) {
        onSuccess(run, null);
        FailureEvent event = new FailureEvent();
        event.failure = failure.toString();
        event.willRetry = run.willRetry();
        event.commit(run.handle(), run.scheduledTime());
    }

    @Override
    public void onSkip(Skip skip) {
        SkipEvent event = new SkipEvent();
        event.reason = skip.reason().name();
        event.count = skip.count();
        event.commit(skip.handle(), skip.scheduledTime());
    }

    @Override
    public void onEnd(ScheduleEnd end) {}
}
