package dev.escapement.timer.engine;

/**
 * The layout of a {@link TimerEntry}'s state word: a phase, an outcome, flags and a count of runs.
 *
 * <pre>
 * WAITING -&gt; RUNNING                  on the driver's thread
 * WAITING -&gt; [HANDED_OFF -&gt;] HELD -&gt; RUNNING    on any other
 * RUNNING -&gt; HELD -&gt; RETIRED          or WAITING again, for a periodic task or an alarm
 * WAITING or HANDED_OFF -&gt; RETIRED    when cancelled, abandoned or returned by shutdownNow
 * </pre>
 *
 * <p>The outcome is what the future shows, and is set once. It is separate from the phase because a cancelled task may
 * still be running, and a task that {@code shutdownNow} returned is retired with no outcome.
 */
public final class TaskState {
    static final int WAITING = 0;
    static final int HANDED_OFF = 1;
    /** The running thread alone may touch the payload, just before or just after the run. */
    static final int HELD = 2;

    static final int RUNNING = 3;
    static final int RETIRED = 4;
    static final int PHASE_MASK = 7;

    static final int SUCCEEDED = 1 << 3;
    static final int FAILED = 2 << 3;
    static final int CANCELLED = 3 << 3;
    private static final int OUTCOME_MASK = 3 << 3;

    /** A periodic task or an alarm is in the inbox, or about to be. Whoever sets this pushes it. */
    static final int QUEUED = 1 << 5;
    /** An interrupt is on its way to the running thread, which must not leave the task until it has landed. */
    static final int INTERRUPTING = 1 << 6;
    /** The timer interrupted this run, so the running thread clears its flag afterwards. */
    static final int INTERRUPTED = 1 << 7;

    public static final int CALLABLE = 1 << 8;
    static final int PERIODIC = 1 << 9;
    /** Nobody holds the future, so a failure goes to the error handler. */
    public static final int UNWATCHED = 1 << 10;

    /** The run is on the driver's thread, which the engine knows, so the payload stays the task. */
    static final int ON_DRIVER = 1 << 11;

    /** Added on each return to WAITING, so that a claim prepared before one run cannot succeed after it. */
    private static final int ONE_RUN = 1 << 12;

    private TaskState() {}

    static int phase(int state) {
        return state & PHASE_MASK;
    }

    static int withPhase(int state, int phase) {
        return (state & ~PHASE_MASK) | phase;
    }

    static int waitingAgain(int state) {
        return (withPhase(state, WAITING) & ~(ON_DRIVER | INTERRUPTED)) + ONE_RUN;
    }

    static int outcome(int state) {
        return state & OUTCOME_MASK;
    }

    static boolean has(int state, int anyOfFlags) {
        return (state & anyOfFlags) != 0;
    }

    static boolean isUnstarted(int state) {
        return phase(state) <= HANDED_OFF;
    }

    /** Whether the task counts towards {@code maxPending}: until it starts or, if periodic, until it ends. */
    static boolean isPending(int state) {
        return has(state, PERIODIC) ? outcome(state) == 0 && phase(state) != RETIRED : isUnstarted(state);
    }

    static String describe(int state) {
        return switch (outcome(state)) {
            case SUCCEEDED -> "completed";
            case FAILED -> "failed";
            case CANCELLED -> "cancelled";
            default -> isUnstarted(state) ? "pending" : phase(state) == RETIRED ? "not run" : "running";
        };
    }
}
