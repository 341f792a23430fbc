/** The inbox, task states, admission, shutdown and statistics. Not for users: it may change in any release. */
@NullMarked
package dev.escapement.timer.engine;

import org.jspecify.annotations.NullMarked;
