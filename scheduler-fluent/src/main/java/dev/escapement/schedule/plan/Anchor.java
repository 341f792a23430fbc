package dev.escapement.schedule.plan;

import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.schedule.CronDialect;
import dev.escapement.schedule.Recurrence;
import dev.escapement.schedule.ScheduleHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** What fixes a schedule to the wall clock. A schedule has at most one. */
public sealed interface Anchor {
    /** What an anchor fixes, and so what it leaves to an interval. */
    enum Kind {
        FIRST_RUN,
        EVERY_RUN,
        WINDOWS
    }

    /** One method for each anchor, so that a new one cannot be overlooked. */
    interface Visitor<R> {
        R atInstant(AtInstant anchor);

        R atTime(AtTime anchor);

        R atSession(AtSession anchor);

        R whileOpen(WhileOpen anchor);

        R dailyBetween(DailyBetween anchor);

        R following(Following anchor);

        R during(During anchor);

        R byCron(ByCron anchor);

        R after(After anchor);
    }

    <R> R accept(Visitor<R> visitor);

    Kind kind();

    /** The call that set it, for error messages. */
    String setting();

    default @Nullable ExchangeCalendar market() {
        return null;
    }

    /** The zone that it gives a schedule which names none. */
    default @Nullable ZoneId zone() {
        ExchangeCalendar market = market();
        return market == null ? null : market.zone();
    }

    /** The first run, if that does not depend on when the schedule starts. */
    default @Nullable Instant instant() {
        return null;
    }

    record AtInstant(Instant instant) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.atInstant(this);
        }

        @Override
        public Kind kind() {
            return Kind.FIRST_RUN;
        }

        @Override
        public String setting() {
            return "at(" + instant + ")";
        }
    }

    record AtTime(LocalTime time) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.atTime(this);
        }

        @Override
        public Kind kind() {
            return Kind.FIRST_RUN;
        }

        @Override
        public String setting() {
            return "at(" + time + ")";
        }
    }

    /** {@code offset} is negative for a run before the open or the close. */
    record AtSession(ExchangeCalendar market, boolean fromClose, Duration offset) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.atSession(this);
        }

        @Override
        public Kind kind() {
            return Kind.EVERY_RUN;
        }

        @Override
        public String setting() {
            return (offset.isZero() ? "at" : offset.isNegative() ? "before" : "after")
                    + (fromClose ? "Close(" : "Open(") + market.name() + ")";
        }
    }

    record WhileOpen(ExchangeCalendar market) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.whileOpen(this);
        }

        @Override
        public Kind kind() {
            return Kind.WINDOWS;
        }

        @Override
        public String setting() {
            return "whileOpen(" + market.name() + ")";
        }
    }

    record DailyBetween(LocalTime from, LocalTime until) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.dailyBetween(this);
        }

        @Override
        public Kind kind() {
            return Kind.WINDOWS;
        }

        @Override
        public String setting() {
            return "dailyBetween(" + from + ", " + until + ")";
        }
    }

    record During(ExchangeCalendar market, Runnable onExit) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.during(this);
        }

        @Override
        public Kind kind() {
            return Kind.EVERY_RUN;
        }

        @Override
        public String setting() {
            return "during(" + market.name() + ")";
        }
    }

    record Following(Recurrence rule) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.following(this);
        }

        @Override
        public Kind kind() {
            return Kind.EVERY_RUN;
        }

        @Override
        public String setting() {
            return "following(...)";
        }
    }

    /** {@code dialect} is null if none was given, since all that can read it agree. */
    record ByCron(Cron cron, String expression, @Nullable CronDialect dialect) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.byCron(this);
        }

        @Override
        public Kind kind() {
            return Kind.EVERY_RUN;
        }

        @Override
        public String setting() {
            return "cron(" + expression + ")";
        }
    }

    /** Its runs come from another schedule, so its own plan has none. */
    record After(
            ScheduleHandle<?> predecessor,
            ZoneId zone,
            @Nullable ExchangeCalendar market) implements Anchor {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.after(this);
        }

        @Override
        public Kind kind() {
            return Kind.EVERY_RUN;
        }

        @Override
        public String setting() {
            return "after(" + predecessor.name() + ")";
        }
    }
}
