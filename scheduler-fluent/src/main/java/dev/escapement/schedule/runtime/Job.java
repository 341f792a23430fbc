package dev.escapement.schedule.runtime;

import dev.escapement.schedule.RunTask;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The user's task, in whichever form it came. Exactly one is not null. */
public final class Job<T> {
    final @Nullable Runnable runnable;
    final @Nullable Callable<T> callable;
    final @Nullable RunTask runTask;

    private Job(@Nullable Runnable runnable, @Nullable Callable<T> callable, @Nullable RunTask runTask) {
        this.runnable = runnable;
        this.callable = callable;
        this.runTask = runTask;
    }

    public static Job<Void> ofRunnable(Runnable task) {
        return new Job<>(task, null, null);
    }

    public static <T> Job<T> ofCallable(Callable<T> task) {
        return new Job<>(null, task, null);
    }

    public static Job<Void> ofRunTask(RunTask task) {
        return new Job<>(null, null, task);
    }
}
