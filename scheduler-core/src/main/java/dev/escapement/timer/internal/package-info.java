/** What the fluent and native modules need of the core beyond its public face. Not for users: it may change in any release. */
@NullMarked
package dev.escapement.timer.internal;

import org.jspecify.annotations.NullMarked;
