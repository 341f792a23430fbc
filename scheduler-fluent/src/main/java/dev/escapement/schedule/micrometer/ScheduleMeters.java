package dev.escapement.schedule.micrometer;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.Run;
import dev.escapement.schedule.ScheduleEnd;
import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.Scheduler;
import dev.escapement.schedule.Skip;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Records a scheduler's events. It records after each task, so that the task is not delayed. Thread-safe. */
final class ScheduleMeters implements ExecutionListener {
    private static final int MOST_NAMES = 100;

    private record Meters(Iterable<Tag> tags, Counter runs, Counter failures, Timer duration, Timer lateness) {}

    private final Clock clock;
    private final Tags common;
    private final MeterRegistry registry;
    private final Map<String, Meters> byName = new ConcurrentHashMap<>();

    ScheduleMeters(Scheduler scheduler, Tags common, MeterRegistry registry) {
        this.common = common;
        this.registry = registry;
        clock = scheduler.clock();
        // A daily job's meters should show zero, and not be missing, until its first run.
        scheduler.liveSchedules().forEach(this::of);
    }

    @Override
    public void onSuccess(Run run, @Nullable Object result) {
        finished(run);
    }

    @Override
    public void onFailure(Run run, Throwable failure) {
        finished(run).failures.increment();
    }

    @Override
    public void onSkip(Skip skip) {
        Counter.builder("escapement.schedule.skips")
                .tags(of(skip.handle()).tags)
                .tag("reason", skip.reason().name())
                .register(registry)
                .increment((double) skip.count());
    }

    @Override
    public void onEnd(ScheduleEnd end) {}

    private Meters finished(Run run) {
        Duration took = Duration.between(run.startTime(), clock.instant());
        Meters meters = of(run.handle());
        meters.runs.increment();
        meters.duration.record(took);
        if (run.attempt() == 1) {
            meters.lateness.record(Duration.between(run.scheduledTime(), run.startTime()));
        }
        return meters;
    }

    private Meters of(ScheduleHandle<?> handle) {
        String name = handle.name();
        Meters meters = byName.get(name);
        if (meters != null) {
            return meters;
        }
        String tag =
                name.equals("schedule-" + handle.getTaskId()) ? "unnamed" : byName.size() < MOST_NAMES ? name : "other";
        return byName.computeIfAbsent(tag, this::register);
    }

    private Meters register(String name) {
        // Not as Tags, whose overloads Boot 3.5's Micrometer lacks.
        Iterable<Tag> tags = common.and("schedule", name);
        return new Meters(
                tags,
                registry.counter("escapement.schedule.runs", tags),
                registry.counter("escapement.schedule.failures", tags),
                registry.timer("escapement.schedule.duration", tags),
                registry.timer("escapement.schedule.lateness", tags));
    }
}
