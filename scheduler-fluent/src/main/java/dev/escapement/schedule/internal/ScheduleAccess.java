package dev.escapement.schedule.internal;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.Schedule;
import dev.escapement.schedule.runtime.EventFactory;
import dev.escapement.schedule.runtime.Job;
import dev.escapement.schedule.runtime.ScheduleStarter;
import org.jspecify.annotations.Nullable;

/** Makes, for the durable scheduler, what has no public constructor. */
public abstract class ScheduleAccess {
    private static volatile @Nullable ScheduleAccess instance;

    protected ScheduleAccess() {}

    /** {@link Schedule} calls this as it is initialised. */
    public static void install(ScheduleAccess access) {
        instance = access;
    }

    public static ScheduleAccess get() {
        requireNonNull(Schedule.EMPTY_EXCLUSIONS);
        return requireNonNull(instance);
    }

    public abstract EventFactory events();

    public abstract <T> Schedule<T> begin(ScheduleStarter starter, Job<T> job);
}
