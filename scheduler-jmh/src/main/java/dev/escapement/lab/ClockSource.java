package dev.escapement.lab;

import dev.escapement.host.TscWaitStrategy;
import dev.escapement.host.jni.NativeCalls;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.agrona.concurrent.OffsetEpochNanoClock;
import org.agrona.concurrent.SystemEpochClock;
import org.agrona.concurrent.SystemEpochNanoClock;
import org.agrona.concurrent.SystemNanoClock;

/** The clocks that can be compared. Those from {@link #CLOCK_REALTIME} on are read through JNI. */
public enum ClockSource {
    NANO_TIME,
    CURRENT_TIME_MILLIS,
    INSTANT_NOW,
    AGRONA_NANO,
    AGRONA_EPOCH_MILLIS,
    AGRONA_EPOCH_NANO,
    AGRONA_OFFSET_EPOCH_NANO,
    CLOCK_REALTIME,
    CLOCK_MONOTONIC,
    RDTSC,
    RDTSCP,
    LFENCE_RDTSC,
    CPUID_RDTSC;

    Optional<String> obstacle() {
        return compareTo(CLOCK_REALTIME) < 0 ? Optional.empty() : TscWaitStrategy.unsupportedReason();
    }

    boolean isFinerThanMilliseconds() {
        return this != CURRENT_TIME_MILLIS && this != AGRONA_EPOCH_MILLIS;
    }

    public LongSupplier open() {
        obstacle().ifPresent(why -> {
            throw new UnsupportedOperationException(why);
        });
        return switch (this) {
            case NANO_TIME -> System::nanoTime;
            case CURRENT_TIME_MILLIS -> System::currentTimeMillis;
            case INSTANT_NOW -> ClockSource::instantNow;
            case AGRONA_NANO -> SystemNanoClock.INSTANCE::nanoTime;
            case AGRONA_EPOCH_MILLIS -> SystemEpochClock.INSTANCE::time;
            case AGRONA_EPOCH_NANO -> new SystemEpochNanoClock()::nanoTime;
            case AGRONA_OFFSET_EPOCH_NANO -> new OffsetEpochNanoClock()::nanoTime;
            case CLOCK_REALTIME -> NativeCalls::realtimeNs;
            case CLOCK_MONOTONIC -> NativeCalls::monotonicNs;
            case RDTSC -> NativeCalls::ticks;
            case RDTSCP -> NativeCalls::rdtscp;
            case LFENCE_RDTSC -> NativeCalls::startTicks;
            case CPUID_RDTSC -> NativeCalls::cpuidThenTicks;
        };
    }

    private static long instantNow() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000_000 + now.getNano();
    }
}
