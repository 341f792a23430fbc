package dev.escapement.peers;

/** A task in the form that every contestant takes, so that none pays for a wrapper. */
public abstract class BenchmarkTask implements Runnable, io.netty.util.TimerTask {
    public static final BenchmarkTask NOTHING = of(() -> {});

    protected BenchmarkTask() {}

    public static BenchmarkTask of(Runnable task) {
        return new BenchmarkTask() {
            @Override
            public void run() {
                task.run();
            }
        };
    }

    @Override
    public final void run(io.netty.util.Timeout timeout) {
        run();
    }
}
