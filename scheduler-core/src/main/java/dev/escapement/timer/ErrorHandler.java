package dev.escapement.timer;

/**
 * Hears of failures that nobody would otherwise see: an exception from a periodic task or from one given to
 * {@code execute}, an executor's refusal to take a task, and the death of the timer's thread.
 *
 * <p>It is called on the thread where the failure happened, so with an executor on several at once. It should be
 * quick. Whatever it throws is logged, and harms no timer.
 */
@FunctionalInterface
public interface ErrorHandler {
    /**
     * Handles one failure.
     *
     * @param task the {@code Runnable} or {@code Callable} that was scheduled, or the timer's thread if that died
     * @param failure what was thrown
     */
    void onError(Object task, Throwable failure);
}
