package dev.escapement.schedule;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.schedule.text.RuleText;
import dev.escapement.schedule.text.ScheduleText;
import java.time.Clock;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exclusions that can say what they are, and which calendars they ask. */
record KnownExclusions(String description, RuleText text, List<BusinessCalendar> calendars, Exclusions test)
        implements Exclusions {
    KnownExclusions(String description, RuleText text, Exclusions test) {
        this(description, text, List.of(), test);
    }

    static Exclusions joining(
            Exclusions one, String word, BinaryOperator<RuleText> link, Exclusions other, Exclusions test) {
        List<BusinessCalendar> both = Stream.concat(calendarsOf(one).stream(), calendarsOf(other).stream())
                .toList();
        return new KnownExclusions(
                "(" + ScheduleText.of(one) + " " + word + " " + ScheduleText.of(other) + ")",
                link.apply(textOf(one), textOf(other)),
                both,
                test);
    }

    static RuleText textOf(Exclusions exclusions) {
        return exclusions instanceof KnownExclusions known ? known.text : RuleText.unwritable("an exclusion");
    }

    static List<BusinessCalendar> calendarsOf(@Nullable Exclusions exclusions) {
        return exclusions instanceof KnownExclusions known ? known.calendars : List.of();
    }

    @Override
    public boolean skipRun(Clock currentTime) {
        return test.skipRun(currentTime);
    }

    @Override
    public String toString() {
        return description;
    }
}
