package dev.escapement.schedule;

import java.time.Instant;
import java.time.LocalTime;

/** What fixes a schedule to the wall clock. A schedule has at most one. Each says itself in words. */
sealed interface Anchor {
    /** The call that set it, for error messages. */
    String setting();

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
