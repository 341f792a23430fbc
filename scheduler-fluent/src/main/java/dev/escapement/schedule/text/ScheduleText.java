package dev.escapement.schedule.text;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.Exclusions;
import dev.escapement.schedule.plan.Anchor;
import dev.escapement.schedule.plan.Lines;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.Duration;
import java.util.StringJoiner;

/** Says a spec in words, on one line. */
public final class ScheduleText {
    private ScheduleText() {}

    public static String of(ScheduleSpec spec) {
        StringJoiner words = new StringJoiner(", ", spec.name() + ": ", " (" + spec.zone() + ")");
        words.add(cadence(spec));
        addIf(spec.aligned(), words, "aligned");
        addIf(spec.includingClose(), words, "including each close");
        addIf(spec.days() != null, words, "on " + spec.days());
        if (spec.delay() != null && !spec.delay().isZero()) {
            words.add("after a delay of " + Phrases.of(spec.delay()));
        }
        addIf(spec.maxRuns() != Long.MAX_VALUE, words, Phrases.count(spec.maxRuns(), "time"));
        addIf(spec.until() != null, words, "until " + spec.until());
        if (spec.exclusions() != null) {
            words.add("except " + of(spec.exclusions()));
        }
        if (spec.resumption() != null) {
            words.add((spec.resumption().afterRun() ? "resuming after the run of " : "resuming from ")
                    + spec.resumption().time());
        }
        if (spec.latePolicy() != null) {
            words.add(of(spec.latePolicy()));
        }
        if (spec.retry() != null) {
            words.add("tried up to " + Phrases.count(spec.retry().retries(), "more time"));
        }
        if (spec.timeout() != null) {
            words.add("timing out after " + Phrases.of(spec.timeout()));
        }
        addIf(spec.priority() != 0, words, "priority " + spec.priority());
        return Lines.oneLine(words.toString());
    }

    public static String of(Exclusions exclusions) {
        return Phrases.describe(requireNonNull(exclusions, "exclusions"), "as custom exclusions say");
    }

    public static String of(ScheduleSpec.LatePolicy policy) {
        if (policy.windowNs() != Long.MAX_VALUE) {
            return "skipping runs over " + Phrases.of(Duration.ofNanos(policy.windowNs())) + " late";
        }
        return policy.catchesUp() ? "catching up on late runs" : "running only the latest late run";
    }

    private static String cadence(ScheduleSpec spec) {
        Anchor anchor = spec.anchor();
        if (spec.interval() == null) {
            return anchor == null ? "once" : anchor.accept(new AnchorText("once ", "daily "));
        }
        String every = "every " + Phrases.of(spec.interval()).replaceFirst("^1 ", "");
        return anchor == null ? every : every + " " + anchor.accept(new AnchorText("starting ", "starting "));
    }

    private static void addIf(boolean isSet, StringJoiner words, String phrase) {
        if (isSet) {
            words.add(phrase);
        }
    }

    private record AnchorText(String beforeInstant, String beforeTime) implements Anchor.Visitor<String> {
        @Override
        public String atInstant(Anchor.AtInstant anchor) {
            return beforeInstant + "at " + anchor.instant();
        }

        @Override
        public String atTime(Anchor.AtTime anchor) {
            return beforeTime + "at " + anchor.time();
        }

        @Override
        public String atSession(Anchor.AtSession anchor) {
            Duration offset = anchor.offset();
            String when =
                    offset.isZero() ? "at" : Phrases.of(offset.abs()) + (offset.isNegative() ? " before" : " after");
            return when + " the " + anchor.market().name() + (anchor.fromClose() ? " close" : " open");
        }

        @Override
        public String whileOpen(Anchor.WhileOpen anchor) {
            return "while " + anchor.market().name() + " is open";
        }

        @Override
        public String dailyBetween(Anchor.DailyBetween anchor) {
            return "daily between " + anchor.from() + " and " + anchor.until();
        }

        @Override
        public String during(Anchor.During anchor) {
            return "during " + anchor.market().name();
        }

        @Override
        public String byCron(Anchor.ByCron anchor) {
            return "by cron " + anchor.expression();
        }

        @Override
        public String after(Anchor.After anchor) {
            return "after each run of " + anchor.predecessor().name();
        }

        @Override
        public String following(Anchor.Following anchor) {
            return "following " + Phrases.describe(anchor.rule(), "a custom rule");
        }
    }
}
