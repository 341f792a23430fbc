package dev.escapement.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Clock;

/** Exclusions that can say what they are. */
record KnownExclusions(String description, Exclusions test) implements Exclusions {
    static Exclusions joining(Exclusions one, String word, Exclusions other, Exclusions test) {
        return new KnownExclusions("(" + describe(one) + " " + word + " " + describe(other) + ")", test);
    }

    static String describe(Exclusions exclusions) {
        return Words.describe(requireNonNull(exclusions, "exclusions"), "as custom exclusions say");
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
