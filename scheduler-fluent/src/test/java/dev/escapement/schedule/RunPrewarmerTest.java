package dev.escapement.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.timer.VirtualTimer;
import dev.escapement.timer.internal.Prewarmable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RunPrewarmerTest {
    @Test
    void runsNoneOfTheUsersCodeAndTakesNoTurn() {
        VirtualTimer timer = VirtualTimer.startingAt(Instant.EPOCH);
        AtomicInteger calls = new AtomicInteger();
        List<Runnable> wakeUps = new ArrayList<>();
        ScheduledThreadPoolExecutor recording = new ScheduledThreadPoolExecutor(0) {
            @Override
            public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
                wakeUps.add(task);
                return timer.schedule(task, delay, unit);
            }
        };
        ScheduleHandle<Integer> handle = new ScheduledExecutorServiceScheduler(
                        recording, timer.clock(), timer::nanoTime)
                .schedule(calls::incrementAndGet)
                .delay(Duration.ofSeconds(1))
                .withExclusions(clock -> calls.incrementAndGet() < 0)
                .start();
        Prewarmable wakeUp = (Prewarmable) wakeUps.get(0);

        wakeUp.prewarm();
        assertThat(calls).hasValue(0);
        timer.advanceBy(Duration.ofSeconds(1));
        wakeUp.prewarm();

        assertThat(calls).hasValue(2);
        assertThat(handle.runCount()).isOne();
        assertThat(wakeUps).hasSize(1);
    }
}
