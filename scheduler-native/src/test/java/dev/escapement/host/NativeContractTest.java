package dev.escapement.host;

import dev.escapement.testing.ExecutorContract;
import dev.escapement.timer.HashedWheelTimer;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf("dev.escapement.host.TscWaitStrategy#isSupported")
class NativeContractTest {
    @Nested
    class Spin extends ExecutorContract {
        @Override
        protected ScheduledExecutorService newTimer() {
            return HashedWheelTimer.builder()
                    .waitStrategy(TscWaitStrategy.create())
                    .build();
        }
    }

    @Nested
    class ParkThenSpin extends ExecutorContract {
        @Override
        protected ScheduledExecutorService newTimer() {
            return HashedWheelTimer.builder()
                    .waitStrategy(TscWaitStrategy.parkThenSpin())
                    .build();
        }
    }
}
