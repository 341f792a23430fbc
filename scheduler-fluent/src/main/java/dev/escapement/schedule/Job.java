package dev.escapement.schedule;

import org.jspecify.annotations.Nullable;

/** The user's task, in whichever form it came. */
@FunctionalInterface
interface Job<T> {
    @Nullable
    T run(Run run) throws Exception;
}
