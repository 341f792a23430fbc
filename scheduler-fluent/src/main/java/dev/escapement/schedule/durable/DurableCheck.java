package dev.escapement.schedule.durable;

import dev.escapement.schedule.plan.Anchor;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Refuses the settings that cannot be durable. */
final class DurableCheck {
    private DurableCheck() {}

    /** {@code localZone} is what the schedule's times would mean on a scheduler in memory. */
    static void check(ScheduleSpec spec, ZoneId localZone) {
        refuseIf(
                spec.givenName() == null,
                spec,
                "a durable schedule is known to other replicas by its name. Add named(...).");
        refuseIf(
                spec.name().length() > ScheduleTable.LONGEST_SCHEDULE_NAME,
                spec,
                "a durable schedule's name has at most " + ScheduleTable.LONGEST_SCHEDULE_NAME
                        + " characters. Shorten it.");
        refuseIf(
                spec.onExit() != null,
                spec,
                "during enters and exits in one process, so it cannot be durable. Use a scheduler in memory.");
        refuseIf(spec.claim() != null, spec, "a durable schedule claims its own runs. Leave out claimedBy.");
        refuseIf(
                spec.priority() != 0,
                spec,
                "replicas start their runs in no common order, so priority cannot be durable. Use after(...).");
        refuseIf(
                spec.zoneIsClocks()
                        && readsZone(spec)
                        && !localZone.normalized().equals(ZoneOffset.UTC),
                spec,
                "its times depend on a zone, and another replica's may not be " + localZone
                        + ". Name one with inZone(...).");
    }

    private static boolean readsZone(ScheduleSpec spec) {
        Anchor anchor = spec.anchor();
        return spec.days() != null
                || spec.exclusions() != null
                || anchor instanceof Anchor.AtTime
                || anchor instanceof Anchor.DailyBetween
                || (anchor instanceof Anchor.ByCron byCron && !byCron.cron().isSameEveryHour());
    }

    static void refuseIf(boolean wrong, ScheduleSpec spec, String problem) {
        if (wrong) {
            throw new IllegalStateException(Lines.oneLine(spec.name() + ": " + problem));
        }
    }
}
