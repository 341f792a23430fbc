/** The commands behind {@code ./run}. */
@NullMarked
package dev.escapement.cli;

import org.jspecify.annotations.NullMarked;
