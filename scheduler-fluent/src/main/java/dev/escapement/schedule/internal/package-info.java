/** The way in for a second scheduler. Not API. */
@NullMarked
package dev.escapement.schedule.internal;

import org.jspecify.annotations.NullMarked;
