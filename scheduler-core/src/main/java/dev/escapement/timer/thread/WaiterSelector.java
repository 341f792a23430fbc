package dev.escapement.timer.thread;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.WaitStrategy;
import dev.escapement.timer.WaitStrategy.Waiter;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.TimerLog;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the timer thread's waiter in step with the strategy that any thread may set, and replaces one that throws. */
final class WaiterSelector {
    /** The end of a spin that the loop does itself, so that the way back from the waiter is not after the deadline. */
    private static final long FINAL_SPIN_NS = 2_000;

    private final Engine engine;
    private final AtomicReference<WaitStrategy> strategy;

    /** Set before the first wait, and so before any producer can need it. */
    private volatile @Nullable Waiter waiter;

    private @Nullable WaitStrategy adopted;

    /** How long before a deadline the waiter must return. */
    long finalSpinNs;

    WaiterSelector(Engine engine, WaitStrategy first) {
        this.engine = engine;
        strategy = new AtomicReference<>(first);
    }

    WaitStrategy strategy() {
        return requireNonNull(strategy.get());
    }

    void request(WaitStrategy next) {
        strategy.set(next);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isCurrent() {
        return strategy.get() == adopted;
    }

    /** Takes up the strategy that was set last. */
    void update() {
        WaitStrategy wanted = strategy();
        try {
            adopt(wanted);
        } catch (Throwable failure) {
            abandon(wanted, failure);
        }
    }

    /** What the strategy throws here is passed on. */
    void adopt(WaitStrategy wanted) {
        Waiter made = requireNonNull(wanted.newWaiter(), "newWaiter() returned null");
        waiter = made;
        adopted = wanted;
        finalSpinNs = made instanceof BuiltInWaiter builtIn && builtIn.endsInClockSpin() ? FINAL_SPIN_NS : 0;
        if (Threads.isVirtual(Thread.currentThread()) && !(made instanceof BuiltInWaiter builtIn && builtIn.parks())) {
            TimerLog.warn(
                    "The timer waits with {} on a virtual thread. A wait that spins never gives up its carrier, and"
                            + " starves other virtual threads: give the timer a platform thread, or a strategy that"
                            + " parks.",
                    wanted);
        }
    }

    /** Returns false if the waiter threw. */
    boolean await(long deadlineNanoTime, BooleanSupplier woken) {
        try {
            requireNonNull(waiter).await(deadlineNanoTime, woken);
            return true;
        } catch (Throwable failure) {
            abandon(requireNonNull(adopted), failure);
            return false;
        }
    }

    /** Ends a wait, from any thread. */
    void wake() {
        Thread thread = requireNonNull(engine.driverThread());
        LockSupport.unpark(thread);
        try {
            requireNonNull(waiter).wake();
        } catch (StackOverflowError overflow) {
            throw overflow;
        } catch (Throwable failure) {
            // The caller's task is already accepted, so this must not look like a rejection.
            engine.report(thread, failure);
        }
    }

    private void abandon(WaitStrategy broken, Throwable failure) {
        if (failure instanceof OutOfMemoryError notTheStrategysFault) {
            throw notTheStrategysFault;
        }
        strategy.compareAndSet(broken, WaitStrategy.parkThenSpin());
        engine.report(Thread.currentThread(), failure);
        TimerLog.warn("The wait strategy {} failed, so the timer now waits with {}", broken, strategy());
    }
}
