package dev.escapement.peers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import java.util.concurrent.Executors;

/** Netty's wheel at its finest tick, 1 ms, with enough buckets that a minute's timers need no extra rounds. */
final class NettyAdapter implements TimerAdapter {
    private final io.netty.util.HashedWheelTimer timer =
            new io.netty.util.HashedWheelTimer(Executors.defaultThreadFactory(), 1, MILLISECONDS, 65_536, false);

    NettyAdapter() {
        timer.start();
    }

    @Override
    public Object schedule(BenchmarkTask task, long delayNs) {
        return timer.newTimeout(task, delayNs, NANOSECONDS);
    }

    @Override
    public void cancel(Object handle) {
        ((Timeout) handle).cancel();
    }

    @Override
    public void close() {
        timer.stop();
    }
}
