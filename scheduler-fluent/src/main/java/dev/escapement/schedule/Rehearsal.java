package dev.escapement.schedule;

import dev.escapement.timer.VirtualTimer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs a schedule on virtual time, once in each JVM. A daily task always meets cold code, and would otherwise wait at
 * its deadline while the classes on its path were loaded and linked.
 */
final class Rehearsal {
    /** Enough for the JIT's first compiler. */
    private static final int RUNS = 300;

    private static final AtomicBoolean DONE = new AtomicBoolean();

    private Rehearsal() {}

    static void once() {
        if (DONE.getAndSet(true)) {
            return;
        }
        VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH);
        Settings settings = new Settings(0, ZoneOffset.UTC);
        settings.interval = Duration.ofSeconds(1);
        settings.maxRuns = RUNS;
        settings.aligned = true;
        settings.exclusions = Schedule.EMPTY_EXCLUSIONS;
        new LiveSchedule<Void>(new SchedulerContext(timer, timer.clock(), null), settings, run -> null).start();
        timer.advanceBy(Duration.ofSeconds(RUNS));
        Clock system = Clock.systemUTC();
        for (int i = 0; i < RUNS; i++) {
            Instant unused = system.instant();
        }
    }
}
