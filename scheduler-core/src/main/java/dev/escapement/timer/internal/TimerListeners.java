package dev.escapement.timer.internal;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way to a timer's listeners, which its public class does not show. Thread-safe. */
public final class TimerListeners {
    private static volatile @Nullable Function<ScheduledExecutorService, Set<TimerListener>> finder;

    private TimerListeners() {}

    /** Called once, as the timers' class is initialised. */
    public static void findWith(Function<ScheduledExecutorService, Set<TimerListener>> timersFinder) {
        finder = timersFinder;
    }

    /** The live set of one of this library's timers. A listener is held until it is removed or the timer shuts down. */
    public static Set<TimerListener> of(ScheduledExecutorService timer) {
        return requireNonNull(finder).apply(timer);
    }
}
