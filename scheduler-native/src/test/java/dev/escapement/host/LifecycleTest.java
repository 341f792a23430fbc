package dev.escapement.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.WaitStrategy;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class LifecycleTest {
    private static long directBuffers() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getCount)
                .sum();
    }

    @Test
    void thousandsOfTimersLeaveNoThreadAndNoBuffer() throws Exception {
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder()
                .waitStrategy(
                        TscWaitStrategy.isSupported() ? TscWaitStrategy.parkThenSpin() : WaitStrategy.parkThenSpin());
        long buffersBefore = directBuffers();
        WeakReference<Thread> last = null;
        for (int i = 0; i < 2_000; i++) {
            Thread thread;
            try (HashedWheelTimer timer = builder.build()) {
                thread = timer.submit(Thread::currentThread).get();
            }
            assertThat(thread.isAlive()).isFalse();
            last = new WeakReference<>(thread);
        }
        Eventually.collected(last);
        Eventually.until(() -> {
            System.gc();
            return directBuffers() <= buffersBefore + 5;
        });
    }
}
