package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.Clock;

/** What a schedule that is being built needs of its scheduler. */
public interface ScheduleStarter {
    Clock clock();

    /** What goes wrong before the first wait is thrown, and not reported. */
    <T> ScheduleHandle<T> start(ScheduleSpec spec, Job<T> job);
}
