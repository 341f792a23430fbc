/** Deadlines in order, with no clock and no thread. Not for users: it may change in any release. */
@NullMarked
package dev.escapement.timer.wheel;

import org.jspecify.annotations.NullMarked;
