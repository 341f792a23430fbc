package dev.escapement.jmh;

import dev.escapement.peers.Contestant;
import dev.escapement.peers.TimerAdapter;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The timer that a benchmark's producers share. On JDK 25, add {@code -p contestant=FORK_JOIN}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class TimerState {
    @Param({"DEFAULT", "JDK", "NETTY", "KAFKA", "PETROV"})
    public Contestant contestant;

    @Param({"1000", "100000", "1000000", "10000000"})
    public int pending;

    TimerAdapter timer;

    @Setup
    public void start() {
        timer = contestant.start();
    }

    @TearDown
    public void stop() {
        timer.close();
    }
}
