/** Sharing runs among replicas through ShedLock, an optional dependency. No other package needs it. */
@NullMarked
package dev.escapement.schedule.shedlock;

import org.jspecify.annotations.NullMarked;
