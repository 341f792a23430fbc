/** Specs as text. */
@NullMarked
package dev.escapement.schedule.text;

import org.jspecify.annotations.NullMarked;
