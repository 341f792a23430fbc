package dev.escapement.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.calendar.Calendars;
import dev.escapement.timer.PolledTimer;
import dev.escapement.timer.VirtualTimer;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PolledScheduleTest {
    @Test
    void aMarketScheduleRunsInsideTheCallersPoll() {
        VirtualTimer time = VirtualTimer.startingAt(Instant.parse("2026-11-27T17:54:58Z"));
        PolledTimer timer = PolledTimer.builder().clock(time::nanoTime).build();
        ScheduleHandle<Thread> handle = new ScheduledExecutorServiceScheduler(timer, time.clock())
                .schedule(Thread::currentThread)
                .beforeClose(Calendars.exchange("XNYS"), Duration.ofMinutes(5))
                .start();
        while (handle.runCount() == 0) {
            time.advanceBy(Duration.ofNanos(timer.nanosToNextDeadline()));
            timer.poll(1);
        }
        assertThat(time.clock().instant()).isEqualTo("2026-11-27T17:55:00Z");
        assertThat(handle.lastResult()).contains(Thread.currentThread());
    }
}
