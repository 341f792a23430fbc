package dev.escapement.lab;

/** The load under which lateness is measured. */
public enum Scenario {
    /** Evenly spaced arrivals, each 1 to 5 ms ahead. */
    STEADY,
    /** The same, with exponential gaps. */
    POISSON,
    /** The same, a hundred at a time. */
    BURST,
    /** Every timer is scheduled ahead, to fall due at random within one second. */
    CROWD,
    /** One timer, a microsecond ahead of the background timers, which all share a deadline. */
    BYSTANDER,
    /** The first timer of a fresh JVM. */
    FIRST,
    /** An aligned fluent schedule, judged by the wall clock. */
    FLUENT,
    /** The first run of a market schedule in a fresh JVM. */
    FIRST_MARKET;

    /** Whether a bare spin on the same deadlines is measured too. */
    public boolean hasFloor() {
        return this == STEADY || this == POISSON || this == BURST;
    }
}
