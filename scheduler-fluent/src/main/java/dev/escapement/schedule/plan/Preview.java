package dev.escapement.schedule.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks ahead along a plan, to the runs that it will have if it is no later than it is already. */
public final class Preview {
    /** Over eight weeks of a run each second. */
    private static final int MOST_SKIPS_IN_A_ROW = 5_000_000;

    private static final int MOST_FOLLOWED = 100_000;

    private static final long LONGEST_SKIPPED_NS = DaySearch.MOST_YEARS * 366 * Times.NANOS_PER_DAY;

    private final Plan plan;
    private final Instant earliest;
    private final long shiftNs;
    private final Predicate<Occurrence> excluded;

    private Preview(Plan plan, Instant now, long shiftNs, Predicate<Occurrence> excluded) {
        this.plan = plan;
        this.earliest = Times.later(now, plan.earliest);
        this.shiftNs = shiftNs;
        this.excluded = excluded;
    }

    /** The first runs of a plan that starts now. What a rule or an exclusion throws is passed on. */
    public static List<Instant> firstRuns(Plan plan, int count) {
        Preview preview = new Preview(plan, plan.earliest, 0, each -> plan.excludes(each, 0));
        List<Instant> runs = new ArrayList<>();
        Occurrence run = null;
        while (runs.size() < Math.min(count, plan.spec.maxRuns())) {
            run = preview.firstRunFrom(plan.next(run, 0));
            if (run == null) {
                break;
            }
            runs.add(run.time());
        }
        return List.copyOf(runs);
    }

    /** The coming runs on the wall clock, given the next occurrence. They end where a rule throws, which its schedule reports. */
    public static Stream<Occurrence> comingRuns(
            Plan plan, Supplier<@Nullable Occurrence> due, Instant now, long shiftNs) {
        Preview preview = new Preview(plan, now, shiftNs, each -> plan.surelyExcludes(each, shiftNs));
        return Stream.iterate(
                        preview.firstRunInSight(due),
                        Optional::isPresent,
                        run -> preview.firstRunInSight(() -> plan.next(run.orElseThrow(), shiftNs)))
                .map(Optional::orElseThrow)
                .map(run -> run.as(run.role(), run.time().plusNanos(shiftNs)));
    }

    /** Those of another schedule's coming runs that a plan will follow. */
    public static Stream<Occurrence> runsAfter(Plan plan, Stream<Occurrence> others) {
        return others.limit(MOST_FOLLOWED)
                .filter(run -> UnplannedTimes.isOnChosenDay(plan.spec, run) && !plan.surelyExcludes(run, 0));
    }

    private Optional<Occurrence> firstRunInSight(Supplier<@Nullable Occurrence> due) {
        try {
            return Optional.ofNullable(firstRunFrom(due.get()));
        } catch (RuntimeException noRunInSight) {
            return Optional.empty();
        }
    }

    private @Nullable Occurrence firstRunFrom(@Nullable Occurrence first) {
        int skips = 0;
        Instant firstStart = null;
        boolean exitsFirst = first != null && first.role() == Occurrence.Role.EXIT;
        for (Occurrence due = exitsFirst ? plan.next(first, shiftNs) : first;
                due != null;
                due = plan.next(due, shiftNs)) {
            Instant start = Times.later(due.time(), earliest);
            Occurrence latest = plan.latestDue(due, start, shiftNs);
            Occurrence chosen = latest.time().isAfter(due.time())
                    ? plan.latestAllowed(due, latest, excluded)
                    : plan.tooLate(due, start) == null && !excluded.test(due) ? due : null;
            if (chosen != null && plan.tooLate(chosen, start) == null) {
                return chosen;
            }
            due = latest;
            firstStart = firstStart == null ? start : firstStart;
            boolean endless = plan.spec.until() == null && Times.nanosBetween(firstStart, start) > LONGEST_SKIPPED_NS;
            if (++skips == MOST_SKIPS_IN_A_ROW || endless) {
                throw new IllegalStateException(Lines.oneLine(plan.spec.name()) + ": " + skips
                        + " runs in a row are skipped, up to " + due.time()
                        + ". Check the exclusions, or bound the preview with until(...).");
            }
        }
        return null;
    }
}
