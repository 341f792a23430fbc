/** Runs specs on an executor: their order, their state, their listeners and the watches that they need. */
@NullMarked
package dev.escapement.schedule.runtime;

import org.jspecify.annotations.NullMarked;
