package dev.escapement.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.Session;
import dev.escapement.testing.Eventually;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.VirtualTimer;
import dev.escapement.timer.WaitStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class TradingServiceTest implements TradingService.Desk {
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();
    private TradingService service;

    @Override
    public void connect(Session session) {
        counts.merge("connect", 1, Integer::sum);
    }

    @Override
    public void closeBar(Instant end) {
        counts.merge("bar", 1, Integer::sum);
    }

    @Override
    public void orderTimedOut() {
        counts.merge("time-out", 1, Integer::sum);
    }

    @Override
    public void flatten(Session session) {
        counts.merge("flatten", 1, Integer::sum);
        service.orderSent();
        if (session.date().getDayOfMonth() != 2) {
            service.orderAcknowledged();
        }
    }

    @Override
    public void endOfDay(Session session) {
        counts.merge("end of day", 1, Integer::sum);
    }

    @Test
    void aYearReplaysInVirtualTime() {
        VirtualTimer timer = VirtualTimer.startingAt(Instant.parse("2026-01-01T00:00:00Z"));
        service = new TradingService(timer, Calendars.exchange("XNYS"), Runnable::run, this);
        timer.advanceBy(Duration.ofDays(365));
        service.stop();

        // 251 sessions, two of them half days; both ends of each have a run; the 2nd is a session in ten months.
        assertThat(counts)
                .isEqualTo(Map.of(
                        "connect", 251, "bar", 249 * 391 + 2 * 211, "flatten", 251, "time-out", 10, "end of day", 251));
        assertThat(timer.pendingCount()).isZero();
    }

    @Test
    void theSameCodeRunsOnARealTimer() {
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            service = new TradingService(timer, Calendars.exchange("24/7"), Runnable::run, this);
            service.orderSent();
            Eventually.until(() -> counts.containsKey("time-out"));
            assertThat(timer.waitStrategy()).isIn(WaitStrategy.busySpin(), WaitStrategy.park());
        }
    }
}
