package dev.escapement.timer;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.engine.Driver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Simulated time: a monotonic count that its owner sets, and a wall clock that follows it and can also be stepped. */
final class VirtualTime implements Driver {
    private volatile long nowNs;

    /** What the wall clock reads at monotonic zero. */
    private volatile Instant origin;

    /** Where the advance under way ends, unless the wall clock is stepped. */
    private volatile long limitNs = -1;

    VirtualTime(Instant start) {
        origin = start;
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public void wakeBy(long timeNs) {
        // Nothing waits: whoever advances the time looks at the inbox before each jump.
    }

    @Override
    public boolean canSkipTo(long timeNs) {
        return timeNs <= limitNs;
    }

    /** Negative for no skipping. */
    void limitSkipsTo(long timeNs) {
        limitNs = timeNs;
    }

    @Override
    public void skipTo(long timeNs) {
        nowNs = timeNs;
    }

    Instant instant() {
        return origin.plusNanos(nowNs);
    }

    Instant origin() {
        return origin;
    }

    synchronized void step(Duration step) {
        origin = origin.plus(step);
        limitNs = -1;
    }

    Clock clock(ZoneId zone) {
        return new WallClock(this, zone);
    }

    private static final class WallClock extends Clock {
        private final VirtualTime time;
        private final ZoneId zone;

        WallClock(VirtualTime time, ZoneId zone) {
            this.time = time;
            this.zone = requireNonNull(zone, "zone");
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return new WallClock(time, other);
        }

        @Override
        public Instant instant() {
            return time.instant();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof WallClock clock && clock.time.equals(time) && clock.zone.equals(zone);
        }

        @Override
        public int hashCode() {
            return Objects.hash(time, zone);
        }

        @Override
        public String toString() {
            return "VirtualClock[" + instant() + ", " + zone + "]";
        }
    }
}
