/** Meters for a timer or a scheduler. It needs {@code io.micrometer:micrometer-core}. */
@NullMarked
package dev.escapement.schedule.micrometer;

import org.jspecify.annotations.NullMarked;
