package dev.escapement.peers;

/** A task in the form that every contestant takes, so that none pays for a wrapper. */
public abstract class Chore implements Runnable, io.netty.util.TimerTask {
    public static final Chore NOTHING = of(() -> {});

    protected Chore() {}

    public static Chore of(Runnable task) {
        return new Chore() {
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
