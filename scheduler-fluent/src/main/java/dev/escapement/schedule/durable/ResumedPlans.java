package dev.escapement.schedule.durable;

import static java.util.concurrent.TimeUnit.HOURS;

import dev.escapement.calendar.Session;
import dev.escapement.schedule.plan.Anchor;
import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import dev.escapement.schedule.plan.Times;
import dev.escapement.schedule.plan.UnplannedTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** This replica's plan for a schedule, from where its row says that it has got to, whoever's plan took it there. */
final class ResumedPlans {
    private ResumedPlans() {}

    /** Null if no run is left. Its first occurrence is the next to deal with. */
    static @Nullable Plan of(ScheduleSpec spec, Progress progress) {
        if (spec.predecessor() != null || progress.runs >= spec.maxRuns() || (progress.last != null && spec.isOnce())) {
            return null;
        } else if (progress.last != null) {
            Session done = progress.lastSession == null ? null : UnplannedTimes.sessionOn(spec, progress.lastSession);
            if (done != null && spec.anchor() instanceof Anchor.AtSession at) {
                // That session has had its run, wherever this plan would have put it.
                return new Plan(
                        spec.resumed((at.fromClose() ? done.close() : done.open()).plus(at.offset()), false),
                        progress.since);
            }
            return new Plan(spec.resumed(progress.last, true), progress.since);
        }
        Plan plan = new Plan(spec, progress.since);
        boolean fixedTimes = spec.anchor() != null
                && spec.anchor().instant() == null
                && spec.resumption() == null
                && spec.delay() == null;
        Instant moved =
                fixedTimes && progress.due != null ? movedBeforeTheRow(plan, progress.due, progress.since) : null;
        return moved == null ? plan : new Plan(spec.resumed(moved.minusNanos(1), false), progress.since);
    }

    /** The very first run, if an edit has moved it to before the row was made. It is owed all the same. */
    private static @Nullable Instant movedBeforeTheRow(Plan plan, Instant due, Instant since) {
        Occurrence own = plan.next(null, 0);
        if (own != null && own.time().equals(due)) {
            return null;
        }
        Plan dayBefore = new Plan(plan.spec.resumed(since.minus(Duration.ofDays(1)), false), since);
        Occurrence first = dayBefore.next(null, 0);
        if (first == null || first.time().isAfter(since)) {
            return null;
        }
        Instant latest =
                dayBefore.before(first, new Occurrence(since.plusNanos(1))).time();
        boolean isThatRun = (plan.spec.anchor() instanceof Anchor.AtTime && plan.spec.interval() == null)
                ? LocalDate.ofInstant(latest, plan.spec.zone()).equals(LocalDate.ofInstant(due, plan.spec.zone()))
                : Times.nanosBetween(latest, due)
                        < Math.min(
                                HOURS.toNanos(12),
                                own == null ? Long.MAX_VALUE : Math.abs(Times.nanosBetween(due, own.time())));
        return isThatRun ? latest : null;
    }
}
