/** Specs, and pure functions from them to run times. No thread and no clock. */
@NullMarked
package dev.escapement.schedule.plan;

import org.jspecify.annotations.NullMarked;
