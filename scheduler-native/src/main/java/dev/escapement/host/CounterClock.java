package dev.escapement.host;

import dev.escapement.host.jni.NativeCalls;
import dev.escapement.host.jni.NativeLibrary;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The CPU's counter, for timing short stretches of code: the TSC on x86-64, CNTVCT_EL0 on aarch64. Thread-safe. Each
 * read is a JNI call, so it is no cheaper than {@link System#nanoTime}; it is finer, and NTP does not slew it.
 */
public final class CounterClock {
    private static final long CALIBRATION_NS = 10_000_000;

    private final double ticksPerNs;

    private static final class Holder {
        static final @Nullable String OBSTACLE = NativeLibrary.obstacle().orElseGet(CounterClock::counterObstacle);
        static final @Nullable CounterClock CLOCK = OBSTACLE == null ? new CounterClock() : null;
    }

    private CounterClock() {
        long[] first = new long[2];
        long[] last = new long[2];
        NativeCalls.sample(first);
        do {
            LockSupport.parkNanos(CALIBRATION_NS);
            NativeCalls.sample(last);
        } while (last[1] - first[1] < CALIBRATION_NS);
        ticksPerNs = (double) (last[0] - first[0]) / (last[1] - first[1]);
    }

    /**
     * Gives the clock. The first call loads the native library, and takes about 10 ms to calibrate.
     *
     * @return the one instance
     * @throws UnsupportedOperationException with the reason and the cure, where it cannot work
     */
    public static CounterClock get() {
        CounterClock clock = Holder.CLOCK;
        if (clock == null) {
            throw new UnsupportedOperationException(Holder.OBSTACLE);
        }
        return clock;
    }

    /** {@return whether {@link #get} works here} */
    public static boolean isSupported() {
        return Holder.OBSTACLE == null;
    }

    static Optional<String> obstacle() {
        return Optional.ofNullable(Holder.OBSTACLE);
    }

    /** {@return the counter, unfenced: the CPU may read it before earlier instructions finish} */
    public long ticks() {
        return NativeCalls.ticks();
    }

    /** {@return the counter, read after every earlier instruction, to begin a measurement} */
    public long startTicks() {
        return NativeCalls.startTicks();
    }

    /** {@return the counter, read after every earlier instruction and before any later one, to end a measurement} */
    public long endTicks() {
        return NativeCalls.endTicks();
    }

    /** {@return ticks per second, as measured against the kernel's unslewed clock} */
    public long frequencyHz() {
        return Math.round(ticksPerNs * 1e9);
    }

    /**
     * Converts a length of time.
     *
     * @param ticks the difference of two readings
     * @return the nearest nanosecond
     */
    public long toNanos(long ticks) {
        return Math.round((double) ticks / ticksPerNs);
    }

    double ticksPerNs() {
        return ticksPerNs;
    }

    private static @Nullable String counterObstacle() {
        if (!NativeCalls.isCounterInvariant()) {
            return "The CPU's counter is not invariant. In a virtual machine, expose the invtsc flag; otherwise use WaitStrategy.busySpin().";
        }
        if (!NativeCalls.isCounterReadable()) {
            return "This process may not use RDTSC or RDTSCP. Expose the rdtscp flag and leave PR_SET_TSC alone, or use WaitStrategy.busySpin().";
        }
        long beforeNanoTime = System.nanoTime();
        long nativeNs = NativeCalls.monotonicNs();
        boolean sameClock = nativeNs - beforeNanoTime >= 0 && System.nanoTime() - nativeNs >= 0;
        return sameClock
                ? null
                : "On this JVM System.nanoTime is not CLOCK_MONOTONIC. Use a HotSpot JVM, or WaitStrategy.busySpin().";
    }
}
