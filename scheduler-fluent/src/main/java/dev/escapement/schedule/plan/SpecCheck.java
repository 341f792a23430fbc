package dev.escapement.schedule.plan;

import java.time.Duration;

/** Refuses settings that contradict each other, or make no sense together. */
final class SpecCheck {
    private final ScheduleSpec spec;

    private SpecCheck(ScheduleSpec spec) {
        this.spec = spec;
    }

    static void check(ScheduleSpec spec) {
        SpecCheck check = new SpecCheck(spec);
        check.checkInterval();
        check.checkBounds();
        if (spec.claim() != null) {
            check.checkClaim();
        }
        if (spec.predecessor() != null) {
            check.checkSuccessor();
        }
    }

    private void checkInterval() {
        Anchor anchor = spec.anchor();
        Duration interval = spec.interval();
        if (spec.aligned() && interval == null) {
            throw refusal("aligned() needs an interval. Add repeat or repeatIndefinitely.");
        }
        if (anchor != null && anchor.kind() == Anchor.Kind.WINDOWS && interval == null) {
            throw refusal(anchor.setting().replaceFirst("\\(.*", "")
                    + " needs an interval. Add repeat or repeatIndefinitely.");
        }
        if (spec.includingClose() && !(anchor instanceof Anchor.WhileOpen)) {
            throw refusal("includingClose() needs whileOpen.");
        }
        if (anchor != null && anchor.kind() != Anchor.Kind.WINDOWS && spec.aligned()) {
            throw refusal("aligned() and " + anchor.setting() + " both say when the runs fall. Keep one.");
        }
        if (anchor != null && anchor.kind() == Anchor.Kind.EVERY_RUN && interval != null) {
            throw refusal("repeat and " + anchor.setting() + " both say when the runs fall. Keep one.");
        }
        if (spec.aligned() && interval != null && interval.toNanos() % 1_000 != 0) {
            throw refusal("aligned() needs whole microseconds, but the interval is " + interval + ".");
        }
        if (anchor instanceof Anchor.DailyBetween && interval != null && interval.toNanos() > Times.NANOS_PER_DAY) {
            throw refusal(anchor.setting() + " starts again each day, but the interval is " + interval
                    + ". Shorten it, or use at(LocalTime) with repeat.");
        }
    }

    private void checkBounds() {
        Anchor anchor = spec.anchor();
        if (spec.days() != null && spec.isOnce()) {
            throw refusal("on(" + spec.days()
                    + ") chooses among repeated runs, and this runs once. Add at(LocalTime) or repeat.");
        }
        if (spec.onExit() != null && (spec.resumption() != null || spec.claim() != null)) {
            throw refusal("during enters by itself whenever it is started inside, on every replica. Leave out "
                    + (spec.resumption() != null ? spec.resumption().setting() : "claimedBy") + ".");
        }
        if (spec.resumption() != null && anchor == null && spec.interval() == null) {
            throw refusal(spec.resumption().setting() + " has nothing to resume. Add at or repeat.");
        }
        if (anchor != null
                && anchor.instant() != null
                && spec.until() != null
                && anchor.instant().isAfter(spec.until())) {
            throw refusal(anchor.setting() + " is after until(" + spec.until() + "). Correct one of them.");
        }
    }

    private void checkSuccessor() {
        if (spec.delay() != null
                || spec.until() != null
                || spec.resumption() != null
                || spec.latePolicy() != null
                || spec.claim() != null) {
            throw refusal(
                    "after(...) runs when, and where, that schedule has run. Give any delay, until, resumption, whenLate or claimedBy to that one.");
        }
    }

    private void checkClaim() {
        if (spec.givenName() == null) {
            throw refusal("claimedBy needs a name that every replica shares. Add named(...).");
        }
        if (spec.executor() == null) {
            throw refusal("claimedBy waits for a store, which must not hold up the timer. Add withExecutor(...).");
        }
        boolean phaseFromStart = spec.anchor() == null
                ? !spec.aligned()
                : spec.anchor() instanceof Anchor.AtTime
                        && spec.interval() != null
                        && !spec.interval().equals(Duration.ofDays(1));
        if (phaseFromStart || (spec.isOnce() && spec.delay() != null)) {
            throw refusal("claimedBy needs runs that fall at the same instants whenever a replica starts."
                    + " Use aligned(), at(Instant), a daily time or a market.");
        }
    }

    private IllegalStateException refusal(String problem) {
        return new IllegalStateException(Lines.oneLine(spec.name() + ": " + problem));
    }
}
