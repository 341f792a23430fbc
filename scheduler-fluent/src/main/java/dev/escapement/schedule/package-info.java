/** Saying when a task runs. Start at {@link dev.escapement.schedule.ScheduledExecutorServiceScheduler}. */
@NullMarked
package dev.escapement.schedule;

import org.jspecify.annotations.NullMarked;
