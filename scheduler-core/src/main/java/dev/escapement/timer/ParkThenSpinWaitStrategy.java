package dev.escapement.timer;

import static java.util.Objects.requireNonNull;

import dev.escapement.timer.thread.BusySpinWaitStrategy;
import dev.escapement.timer.thread.ParkThenSpinWaiter;
import dev.escapement.timer.thread.Sleeper;

/**
 * Parks until a margin before the deadline, then spins. Choose it, the default, to be nearly as punctual as a spinner
 * on a few per cent of a core, and to use none while idle.
 *
 * <p>The margin is learned from how late this thread's parks end. Spinning is paid for from a budget; when timers are
 * too dense for it, the margin shrinks and lateness moves towards that of {@link WaitStrategy#park()}. A task due at
 * once finds the thread parked. Immutable.
 */
public final class ParkThenSpinWaitStrategy implements WaitStrategy {
    static final ParkThenSpinWaitStrategy DEFAULT = new ParkThenSpinWaitStrategy(0.03, BusySpinWaitStrategy.INSTANCE);

    private final double cpuBudget;
    private final WaitStrategy spinner;

    private ParkThenSpinWaitStrategy(double cpuBudget, WaitStrategy spinner) {
        this.cpuBudget = cpuBudget;
        this.spinner = spinner;
    }

    /**
     * Sets the share of one core that may go on spinning. At most a tenth of a second's allowance can be saved up.
     * Tasks, the parks themselves and the last two microseconds before a deadline are not counted.
     *
     * @param shareOfCore above 0 and at most 1; by default 0.03
     * @return a copy with that setting
     * @throws IllegalArgumentException if the share is out of range
     */
    public ParkThenSpinWaitStrategy withCpuBudget(double shareOfCore) {
        if (!(shareOfCore > 0 && shareOfCore <= 1)) {
            throw new IllegalArgumentException(
                    "The CPU budget is a share of one core, above 0 and at most 1 (0.05 is 5%), but was "
                            + shareOfCore);
        }
        return new ParkThenSpinWaitStrategy(shareOfCore, spinner);
    }

    /**
     * Sets what waits out the margin.
     *
     * @param spinner by default {@link WaitStrategy#busySpin()}
     * @return a copy with that setting
     */
    public ParkThenSpinWaitStrategy withSpinner(WaitStrategy spinner) {
        return new ParkThenSpinWaitStrategy(cpuBudget, requireNonNull(spinner, "spinner"));
    }

    @Override
    public Waiter newWaiter() {
        return new ParkThenSpinWaiter(Sleeper.SYSTEM, spinner.newWaiter(), cpuBudget);
    }

    @Override
    public String toString() {
        return spinner.equals(BusySpinWaitStrategy.INSTANCE) ? "parkThenSpin" : "parkThenSpin(" + spinner + ")";
    }
}
