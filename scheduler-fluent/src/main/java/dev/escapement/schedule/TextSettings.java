package dev.escapement.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.escapement.calendar.BusinessCalendar;
import dev.escapement.calendar.Calendars;
import dev.escapement.schedule.text.TextParser;
import dev.escapement.schedule.text.Timing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the calls on a schedule that a text stands for, so that both meet the same checks. */
final class TextSettings {
    private TextSettings() {}

    static void apply(String text, Function<String, ? extends @Nullable BusinessCalendar> own, Schedule<?> schedule) {
        Timing timing = TextParser.parse(text, name -> calendar(name, own));
        set(timing.anchor, schedule::anchor);
        set(timing.interval, interval -> schedule.repeat(interval, requireNonNullElse(timing.times, Long.MAX_VALUE)));
        if (timing.aligned) {
            schedule.aligned();
        }
        if (timing.includingClose) {
            schedule.includingClose();
        }
        set(timing.zone, schedule::inZone);
        set(timing.days, schedule::on);
        timing.exclusions.forEach(schedule::withExclusions);
        set(timing.delay, schedule::delay);
        set(timing.until, schedule::until);
        if (timing.resumption != null) {
            set(
                    timing.resumption.time(),
                    timing.resumption.afterRun() ? schedule::resumeAfterRun : schedule::resumeFrom);
        }
        set(timing.lateRuns, schedule::whenLate);
        set(timing.priority, schedule::priority);
        set(timing.retry, retry -> schedule.retry(retry.retries(), retry.firstDelay()));
        set(timing.timeout, schedule::timeout);
    }

    private static BusinessCalendar calendar(String name, Function<String, ? extends @Nullable BusinessCalendar> own) {
        String upper = name.toUpperCase(Locale.ROOT);
        String lower = name.toLowerCase(Locale.ROOT);
        String capitalised = name.isEmpty() ? name : upper.charAt(0) + lower.substring(1);
        for (String spelling : new LinkedHashSet<>(List.of(name, upper, lower, capitalised))) {
            BusinessCalendar calendar = own.apply(spelling);
            if (calendar != null) {
                return calendar;
            }
        }
        return Calendars.business(name);
    }

    private static <V> void set(@Nullable V value, Consumer<V> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }
}
