package dev.escapement.timer.agrona;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.WaitStrategy;
import java.util.function.Supplier;
import org.agrona.concurrent.IdleStrategy;

/**
 * Waits with an Agrona {@link IdleStrategy}. That knows no deadline, so a timer can be late by its longest sleep.
 * Immutable.
 */
@SuppressWarnings("exports") // Whoever uses this class has Agrona, and nobody else should need it.
public final class IdleWaitStrategy implements WaitStrategy {
    private final Supplier<? extends IdleStrategy> idleStrategies;

    private IdleWaitStrategy(Supplier<? extends IdleStrategy> idleStrategies) {
        this.idleStrategies = idleStrategies;
    }

    /**
     * Adapts an idle strategy.
     *
     * @param idleStrategies asked once by each timer, since most idle strategies have state
     * @return the wait strategy
     */
    public static WaitStrategy of(Supplier<? extends IdleStrategy> idleStrategies) {
        return new IdleWaitStrategy(requireNonNull(idleStrategies, "idleStrategies"));
    }

    @Override
    public Waiter newWaiter() {
        IdleStrategy idle = requireNonNull(idleStrategies.get(), "the supplier gave no idle strategy");
        return (deadlineNanoTime, woken) -> {
            idle.reset();
            while (deadlineNanoTime - System.nanoTime() > 0
                    && !woken.getAsBoolean()
                    && !Thread.currentThread().isInterrupted()) {
                idle.idle();
            }
        };
    }

    @Override
    public String toString() {
        return "idleStrategy";
    }
}
