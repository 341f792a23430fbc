/** What the fluent scheduler needs of a timer beyond its public face. Not for users: it may change in any release. */
@NullMarked
package dev.escapement.timer.internal;

import org.jspecify.annotations.NullMarked;
