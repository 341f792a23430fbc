package dev.escapement.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.CapturedLog;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StartUpTest {
    private static final class Service {
        static final HashedWheelTimer TIMER = HashedWheelTimer.builder()
                .threadFactory(loop -> new Thread(() -> loop.run(), "wrapped"))
                .build();
    }

    @Test
    void aStaticInitialiserWhoseLambdaTheThreadNeedsGetsAWarningAndNoHang() throws Exception {
        try (CapturedLog log = new CapturedLog();
                HashedWheelTimer timer = Service.TIMER) {
            assertThat(timer.submit(() -> 1).get()).isOne();
            assertThat(log.text()).contains("wrapped", "static initialiser");
        }
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void theThreadTakesItsCreatorsClassLoaderAndNotItsPriorityOrDaemonStatus() throws Exception {
        ClassLoader loader = new ClassLoader() {};
        FutureTask<HashedWheelTimer> building = new FutureTask<>(HashedWheelTimer::new);
        Thread creator = new Thread(building);
        creator.setContextClassLoader(loader);
        creator.setPriority(Thread.MIN_PRIORITY);
        creator.setDaemon(true);
        creator.start();
        try (HashedWheelTimer timer = building.get()) {
            Thread thread = timer.submit(Thread::currentThread).get();
            assertThat(thread.getContextClassLoader()).isSameAs(loader);
            assertThat(thread.getPriority()).isEqualTo(Thread.NORM_PRIORITY);
            assertThat(thread.isDaemon()).isFalse();
        }
    }

    @Test
    void anInterruptedCreatorGetsItsTimerAndKeepsTheInterrupt() {
        Thread.currentThread().interrupt();
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            assertThat(Thread.interrupted()).isTrue();
            assertThat(timer.isShutdown()).isFalse();
        }
    }
}
