package dev.escapement.timer.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** Arithmetic on nanoseconds that saturates instead of wrapping. */
public final class Nanos {
    /** A deadline that no clock reaches. */
    public static final long NEVER = Long.MAX_VALUE;

    private Nanos() {}

    /** The deadline a delay after a time that is not negative. A negative delay counts as none. */
    public static long after(long timeNs, long delayNs) {
        long deadlineNs = timeNs + Math.max(delayNs, 0);
        return deadlineNs < 0 ? NEVER : deadlineNs;
    }

    public static long ofNonNegative(String name, Duration duration) {
        if (requireNonNull(duration, name).isNegative()) {
            throw new IllegalArgumentException(name + " must be zero or longer, but was " + duration);
        }
        return NANOSECONDS.convert(duration);
    }

    public static long ofPositive(String name, Duration duration) {
        if (requireNonNull(duration, name).isNegative() || duration.isZero()) {
            throw new IllegalArgumentException(name + " must be longer than zero, but was " + duration);
        }
        return NANOSECONDS.convert(duration);
    }
}
