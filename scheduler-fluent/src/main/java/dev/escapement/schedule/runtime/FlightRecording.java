package dev.escapement.schedule.runtime;

import dev.escapement.schedule.ExecutionListener;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Whether a flight recording is on. It names nothing of {@code jdk.jfr}, which an image may lack. */
public final class FlightRecording {
    /** Null unless a recording is running. */
    static volatile @Nullable ExecutionListener listener;

    private static final AtomicBoolean WATCHING = new AtomicBoolean();

    private FlightRecording() {}

    public static void watch() {
        if (!WATCHING.getAndSet(true)
                && ModuleLayer.boot().findModule("jdk.jfr").isPresent()) {
            FlightEvents.watchRecordings(running -> listener = running);
        }
    }
}
