package dev.escapement.timer;

/**
 * Hears of failures that nobody would otherwise see: an exception from a periodic task or from one given to
 * {@code execute}, an executor's refusal to take a task, and trouble on the timer's thread, such as a wait strategy
 * that throws or a lack of memory.
 *
 * <p>It is called on the thread where the failure happened, so with an executor on several at once. It should be
 * quick. Whatever it throws is logged, and harms no timer.
 */
@FunctionalInterface
public interface ErrorHandler {
    /**
     * Handles one failure.
     *
     * @param task the {@code Runnable} or {@code Callable} that was scheduled, the lateness recorder, or the
     *     timer's thread for trouble of its own
     * @param failure what was thrown
     */
    void onError(Object task, Throwable failure);
}
