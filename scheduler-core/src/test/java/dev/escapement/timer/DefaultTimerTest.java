package dev.escapement.timer;

import dev.escapement.testing.ExecutorContract;
import java.util.concurrent.ScheduledExecutorService;

/** The contract with every default. {@link ExecutorContractTest} has the other strategies, and the JDK. */
class DefaultTimerTest extends ExecutorContract {
    @Override
    protected ScheduledExecutorService newTimer() {
        return new HashedWheelTimer();
    }
}
