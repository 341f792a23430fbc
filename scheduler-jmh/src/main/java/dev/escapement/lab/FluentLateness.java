package dev.escapement.lab;

import dev.escapement.schedule.LateRuns;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ScheduledExecutorService;

/** How late, by the wall clock, the task of an aligned schedule starts. */
public final class FluentLateness {
    private FluentLateness() {}

    public static void warmUp(ScheduledExecutorService executor) {
        measure(executor, Duration.ofNanos(40_000), 30_000);
    }

    public static long[] measure(ScheduledExecutorService executor, Duration interval, int runs) {
        long[] latenessNs = new long[runs];
        new ScheduledExecutorServiceScheduler(executor)
                .scheduleWithRun(run -> {
                    Instant now = Instant.now();
                    latenessNs[(int) run.number() - 1] = ChronoUnit.NANOS.between(run.scheduledTime(), now);
                })
                .repeat(interval, runs)
                .aligned()
                // So that a stall shows in every run that it delays.
                .whenLate(LateRuns.catchUp())
                .start()
                .completion()
                .join();
        return latenessNs;
    }
}
