/** Adapters for Agrona, an optional dependency. No other package needs it. */
@NullMarked
package dev.escapement.timer.agrona;

import org.jspecify.annotations.NullMarked;
