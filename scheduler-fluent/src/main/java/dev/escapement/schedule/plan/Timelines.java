package dev.escapement.schedule.plan;

import static java.util.Objects.requireNonNull;

import java.time.Instant;

/**
 * Turns a checked spec into a timeline.
 *
 * @param earliest the start plus the delay
 * @param after only the runs after this are wanted
 */
record Timelines(ScheduleSpec spec, Instant earliest, Instant after) implements Anchor.Visitor<Timeline> {
    Timeline make() {
        if (spec.anchor() != null) {
            return spec.anchor().accept(this);
        }
        if (spec.interval() == null) {
            return new OnceTimeline(new Occurrence(earliest));
        }
        if (spec.aligned()) {
            return onDays(IntervalTimeline.alignedToEpoch(intervalNs(), after));
        }
        return onDays(new IntervalTimeline(spec.resumption() == null ? earliest : after, intervalNs()));
    }

    @Override
    public Timeline atInstant(Anchor.AtInstant anchor) {
        if (spec.interval() != null) {
            return onDays(new IntervalTimeline(anchor.instant(), intervalNs()));
        }
        boolean putOff = spec.delay() != null && spec.resumption() == null;
        return new OnceTimeline(new Occurrence(putOff ? Times.later(anchor.instant(), earliest) : anchor.instant()));
    }

    @Override
    public Timeline atTime(Anchor.AtTime anchor) {
        long intervalNs = spec.interval() == null ? Times.NANOS_PER_DAY : intervalNs();
        FirstRun first = new FirstRun(spec, anchor.time(), after);
        if (intervalNs % Times.NANOS_PER_DAY != 0) {
            return onDays(new IntervalTimeline(first.instant(intervalNs), intervalNs));
        }
        long stepDays = intervalNs / Times.NANOS_PER_DAY;
        return new DailyTimeline(first.date(stepDays), stepDays, anchor.time(), spec.zone(), spec.days());
    }

    @Override
    public Timeline atSession(Anchor.AtSession anchor) {
        return new SessionTimeline(anchor, spec.days());
    }

    @Override
    public Timeline whileOpen(Anchor.WhileOpen anchor) {
        return new WhileOpenTimeline(anchor.market(), intervalNs(), spec.aligned(), spec.includingClose(), spec.days());
    }

    @Override
    public Timeline dailyBetween(Anchor.DailyBetween anchor) {
        return new DailyWindowTimeline(
                anchor.from(), anchor.until(), spec.zone(), intervalNs(), spec.aligned(), spec.days());
    }

    @Override
    public Timeline following(Anchor.Following anchor) {
        return onDays(new RecurrenceTimeline(anchor.rule()));
    }

    @Override
    public Timeline during(Anchor.During anchor) {
        return new DuringTimeline(anchor.market(), earliest, spec.until(), spec.days());
    }

    @Override
    public Timeline byCron(Anchor.ByCron anchor) {
        return new CronTimeline(anchor.cron(), spec.zone(), spec.days());
    }

    @Override
    public Timeline after(Anchor.After anchor) {
        return instant -> null;
    }

    private long intervalNs() {
        return requireNonNull(spec.interval()).toNanos();
    }

    private Timeline onDays(Timeline timeline) {
        return spec.days() == null ? timeline : new OnDaysTimeline(timeline, spec.days(), spec.zone());
    }
}
