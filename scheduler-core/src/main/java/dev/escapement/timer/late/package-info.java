/** Finds out why a firing was late. Not API. */
@NullMarked
package dev.escapement.timer.late;

import org.jspecify.annotations.NullMarked;
