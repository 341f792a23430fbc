/** Running tasks on time. Start at {@link dev.escapement.timer.HashedWheelTimer}. */
@NullMarked
package dev.escapement.timer;

import org.jspecify.annotations.NullMarked;
