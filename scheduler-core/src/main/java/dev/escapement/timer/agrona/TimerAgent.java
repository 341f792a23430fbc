package dev.escapement.timer.agrona;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.PolledTimer;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.NanoClock;

/**
 * A {@link PolledTimer} as part of a duty cycle, for {@code AgentRunner}, {@code AgentInvoker} or {@code CompositeAgent}.
 * Tasks run on the agent's thread, and their failures go to the timer's error handler. {@link #onClose} closes the timer.
 *
 * <p>An {@code AgentRunner} skips {@code onClose} when an {@link Error} from its idle strategy or any of its agents ends its
 * thread, and closing the runner afterwards does not call it. So close {@link #timer} yourself too, after the runner.
 */
@SuppressWarnings("exports") // Whoever uses this class has Agrona, and nobody else should need it.
public final class TimerAgent implements Agent {
    private static final int DEFAULT_LIMIT = 16;

    private final PolledTimer timer;
    private final int limit;

    /**
     * Makes a timer with the default settings, which runs at most 16 tasks in a cycle.
     *
     * @param clock must be safe to read from every thread that schedules
     */
    public TimerAgent(NanoClock clock) {
        this(PolledTimer.builder().clock(clock::nanoTime).build(), DEFAULT_LIMIT);
    }

    /**
     * Wraps a timer.
     *
     * @param timer which nothing else should poll
     * @param limit the most tasks to run in a cycle
     * @throws IllegalArgumentException if the limit is less than 1
     */
    public TimerAgent(PolledTimer timer, int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("The limit of tasks in a cycle must be at least 1, but was " + limit);
        }
        this.timer = requireNonNull(timer, "timer");
        this.limit = limit;
    }

    /** {@return the timer, on which any thread may schedule} */
    public PolledTimer timer() {
        return timer;
    }

    @Override
    public int doWork() {
        return timer.poll(limit);
    }

    @Override
    public void onClose() {
        timer.close();
    }

    @Override
    public String roleName() {
        return "escapement-timer";
    }
}
