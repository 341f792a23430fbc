package dev.escapement.schedule;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The user's task, in whichever form it came. */
@FunctionalInterface
interface Job<T> {
    @Nullable
    T run(Run run) throws Exception;

    static Job<Void> ofRunnable(Runnable task) {
        return run -> {
            task.run();
            return null;
        };
    }

    static <T> Job<T> ofCallable(Callable<T> task) {
        return run -> task.call();
    }

    static Job<Void> ofRunTask(RunTask task) {
        return run -> {
            task.run(run);
            return null;
        };
    }
}
