/** The timer's own thread, its waits and its prewarming. Not for users: it may change in any release. */
@NullMarked
package dev.escapement.timer.thread;

import org.jspecify.annotations.NullMarked;
