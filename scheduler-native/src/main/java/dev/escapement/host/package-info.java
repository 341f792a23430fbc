/** The machine: a busy-wait on the CPU's counter, a pinned timer thread, and a check of the host's settings. */
@NullMarked
package dev.escapement.host;

import org.jspecify.annotations.NullMarked;
