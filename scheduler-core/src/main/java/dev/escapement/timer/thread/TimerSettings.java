package dev.escapement.timer.thread;

import dev.escapement.timer.ErrorHandler;
import dev.escapement.timer.WaitStrategy;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a builder tells a timer's loop. With no executor, tasks run on the timer's thread. */
public record TimerSettings(
        WaitStrategy waitStrategy,
        @Nullable Executor executor,
        ErrorHandler errorHandler,
        long maxPending,
        long slowTaskThresholdNs) {}
