package dev.escapement.timer.engine;

import dev.escapement.timer.ErrorHandler;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Calls the user's error handler without ever throwing, and knows which threads are in it. Thread-safe. */
final class FailureReporter {
    private final ErrorHandler handler;

    /** A thread is listed once for each call that it is in. */
    private final Queue<Thread> inHandler = new ConcurrentLinkedQueue<>();

    FailureReporter(ErrorHandler handler) {
        this.handler = handler;
    }

    void report(Object task, Throwable failure) {
        boolean listed = false;
        try {
            listed = inHandler.add(Thread.currentThread());
        } catch (VirtualMachineError exhausted) {
            // The failure matters more. If the handler then calls close(), that has a bound of its own.
        }
        try {
            handler.onError(task, failure);
        } catch (Throwable handlerFailure) {
            TimerLog.handlerFailed(task, failure, handlerFailure);
        }
        try {
            if (listed) {
                inHandler.remove(Thread.currentThread());
            }
        } catch (VirtualMachineError exhausted) {
            // The other timers must still run.
        }
    }

    /** A copy. */
    Set<Thread> threadsInHandler() {
        return new HashSet<>(inHandler);
    }
}
