package dev.escapement.schedule.text;

import dev.escapement.schedule.DateRule;
import dev.escapement.schedule.Exclusions;
import dev.escapement.schedule.LateRuns;
import dev.escapement.schedule.plan.Anchor;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a text says: the builder's settings, with null for those that it leaves out. Not thread-safe. */
public final class Timing {
    public @Nullable Anchor anchor;
    public @Nullable Duration interval;
    public @Nullable Long times;
    public boolean aligned;
    public boolean includingClose;
    public @Nullable ZoneId zone;
    public @Nullable DateRule days;
    public final List<Exclusions> exclusions = new ArrayList<>();
    public @Nullable Duration delay;
    public @Nullable Instant until;
    public ScheduleSpec.@Nullable Resumption resumption;
    public @Nullable LateRuns lateRuns;
    public @Nullable Integer priority;
    public ScheduleSpec.@Nullable RetryPolicy retry;
    public @Nullable Duration timeout;

    Timing() {}
}
