package dev.escapement.schedule;

import java.util.concurrent.CompletableFuture;

/**
 * A task that learns when a timer cannot run it because the timer's own executor refused it. A timer says so by
 * cancelling any such task that is a future, which is the only reason that this is one.
 */
abstract class RefusableTask extends CompletableFuture<Void> implements Runnable {
    abstract void onRefused();

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        onRefused();
        return true;
    }
}
