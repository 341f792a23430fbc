package dev.escapement.jmh;

import dev.escapement.peers.BenchmarkTask;
import dev.escapement.peers.TimerAdapter;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A ring of pending timers, 30 to 60 seconds ahead, oldest first. For one thread. */
final class Pending {
    private final TimerAdapter timer;
    private final Object[] handles;
    private final SplittableRandom random = new SplittableRandom(1);
    private int oldest;

    Pending(TimerAdapter timer, int count) {
        this.timer = timer;
        handles = new Object[count];
        Arrays.setAll(handles, index -> timer.schedule(BenchmarkTask.NOTHING, nextDelayNs(random)));
    }

    static long nextDelayNs(SplittableRandom random) {
        return 30_000_000_000L + (random.nextInt() >>> 2) * 28L;
    }

    void replaceOldest(int times) {
        for (int i = 0; i < times; i++) {
            timer.cancel(handles[oldest]);
            handles[oldest] = timer.schedule(BenchmarkTask.NOTHING, nextDelayNs(random));
            oldest = oldest + 1 == handles.length ? 0 : oldest + 1;
        }
    }
}
