package dev.escapement.schedule.runtime;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.ScheduleHandle;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.Preview;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.util.stream.Stream;

/** What other schedules, and listings, need of a handle. Thread-safe. */
public non-sealed interface InternalHandle<T> extends ScheduleHandle<T> {
    ScheduleSpec spec();

    /** Its place among the starts of its scheduler. */
    long startOrder();

    /** The runs that it expects, on the wall clock, after any that is in progress. They may be endless. */
    Stream<Occurrence> comingRuns();

    /** The runs that have fallen due and are not yet over for good. Only a hint. */
    Stream<Occurrence> unfinishedRuns();

    Successors successors();

    @Override
    default long getTaskId() {
        return spec().taskId();
    }

    @Override
    default String name() {
        return spec().name();
    }

    /** The coming runs of a plan that runs {@code after} another schedule. */
    static Stream<Occurrence> runsAfterPredecessor(Plan plan) {
        InternalHandle<?> predecessor = (InternalHandle<?>) requireNonNull(plan.spec.predecessor());
        return Preview.runsAfter(plan, Stream.concat(predecessor.unfinishedRuns(), predecessor.comingRuns()));
    }
}
