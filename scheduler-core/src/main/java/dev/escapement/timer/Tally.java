package dev.escapement.timer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An engine's statistics. Firings are counted by the driver alone, after the task, so they cost it no punctuality. */
final class Tally {
    private static final VarHandle FIRED = Handles.find(MethodHandles.lookup(), "fired", long.class);

    final LongAdder cancelled = new LongAdder();
    final LongAdder failed = new LongAdder();
    final LongAdder rejected = new LongAdder();

    volatile @Nullable LongConsumer latenessRecorder;

    private volatile long fired;
    private volatile long worstLatenessNs;

    /** What the recorder throws is reported to the engine. */
    void fired(long latenessNs, Engine engine) {
        FIRED.setRelease(this, fired + 1);
        if (latenessNs > worstLatenessNs) {
            worstLatenessNs = latenessNs;
        }
        LongConsumer recorder = latenessRecorder;
        if (recorder != null) {
            try {
                recorder.accept(latenessNs);
            } catch (Throwable failure) {
                engine.report(recorder, failure);
            }
        }
    }

    TimerStats snapshot(long pending) {
        return new TimerStats(pending, fired, cancelled.sum(), failed.sum(), rejected.sum(), worstLatenessNs);
    }
}
