package dev.escapement.schedule;

import java.time.Instant;

/** An instant at which a schedule is due. */
record Occurrence(Instant time) {}
