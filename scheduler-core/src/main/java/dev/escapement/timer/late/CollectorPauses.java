package dev.escapement.timer.late;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongSupplier;

/** The time for which collectors have stopped the JVM. It is a class of its own because it needs {@code java.management}. */
final class CollectorPauses implements LongSupplier {
    /** The others report time in which the application ran too. */
    private final List<GarbageCollectorMXBean> pausing = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().endsWith("Cycles"))
            .toList();

    @Override
    public long getAsLong() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : pausing) {
            millis += Math.max(0, collector.getCollectionTime());
        }
        return MILLISECONDS.toNanos(millis);
    }
}
