package dev.escapement.schedule;

import dev.escapement.calendar.ExchangeCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** What fixes a schedule to the wall clock. A schedule has at most one. Each says itself in words. */
sealed interface Anchor {
    /** The call that set it, for error messages. */
    String setting();

    default @Nullable ExchangeCalendar market() {
        return null;
    }

    record AtInstant(Instant instant) implements Anchor {
        @Override
        public String setting() {
            return "at(" + instant + ")";
        }

        @Override
        public String toString() {
            return "at " + instant;
        }
    }

    record AtTime(LocalTime time) implements Anchor {
        @Override
        public String setting() {
            return "at(" + time + ")";
        }

        @Override
        public String toString() {
            return "at " + time;
        }
    }

    /** {@code offset} is negative for a run before the open or the close. */
    record AtSession(ExchangeCalendar market, boolean fromClose, Duration offset) implements Anchor {
        @Override
        public String setting() {
            return (offset.isZero() ? "at" : offset.isNegative() ? "before" : "after")
                    + (fromClose ? "Close(" : "Open(") + market.name() + ")";
        }

        @Override
        public String toString() {
            String when =
                    offset.isZero() ? "at" : Words.of(offset.abs()) + (offset.isNegative() ? " before" : " after");
            return when + " the " + market.name() + (fromClose ? " close" : " open");
        }
    }

    record WhileOpen(ExchangeCalendar market) implements Anchor {
        @Override
        public String setting() {
            return "whileOpen(" + market.name() + ")";
        }

        @Override
        public String toString() {
            return "while " + market.name() + " is open";
        }
    }

    record Following(Recurrence rule) implements Anchor {
        @Override
        public String setting() {
            return "following(...)";
        }

        @Override
        public String toString() {
            return "following " + Words.describe(rule, "a custom rule");
        }
    }
}
