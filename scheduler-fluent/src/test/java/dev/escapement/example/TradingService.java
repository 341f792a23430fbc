package dev.escapement.example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.Session;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import dev.escapement.timer.Alarm;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.TimerService;
import dev.escapement.timer.WaitStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;

/** A small service that uses only the public API. The same code trades on a real timer and replays on a virtual one. */
final class TradingService {
    /** The outside world. */
    interface Desk {
        void connect(Session session);

        void closeBar(Instant end);

        void orderTimedOut();

        void flatten(Session session);

        void endOfDay(Session session);
    }

    private final Scheduler scheduler;
    private final Alarm orderTimeout;

    TradingService(TimerService timer, ExchangeCalendar market, Executor slowJobs, Desk desk) {
        scheduler = new ScheduledExecutorServiceScheduler(timer);
        orderTimeout = timer.newAlarm(desk::orderTimedOut);

        scheduler
                .scheduleWithRun(run -> desk.connect(run.session().orElseThrow()))
                .named("connect")
                .beforeOpen(market, Duration.ofMinutes(15))
                .start();
        scheduler
                .scheduleWithRun(run -> desk.closeBar(run.scheduledTime()))
                .named("bars")
                .repeatIndefinitely(Duration.ofMinutes(1))
                .aligned()
                .whileOpen(market)
                .includingClose()
                .start();
        scheduler
                .scheduleWithRun(run -> desk.flatten(run.session().orElseThrow()))
                .named("flatten")
                .beforeClose(market, Duration.ofMinutes(5))
                .start();
        scheduler
                .scheduleWithRun(run -> desk.endOfDay(run.session().orElseThrow()))
                .named("end of day")
                .afterClose(market, Duration.ofMinutes(30))
                .withExecutor(slowJobs)
                .start();

        if (timer instanceof HashedWheelTimer real) {
            real.setWaitStrategy(market.isOpen(Instant.now()) ? WaitStrategy.busySpin() : WaitStrategy.park());
            scheduler
                    .schedule(() -> real.setWaitStrategy(WaitStrategy.busySpin()))
                    .named("spin")
                    .beforeOpen(market, Duration.ofSeconds(1))
                    .start();
            scheduler
                    .schedule(() -> real.setWaitStrategy(WaitStrategy.park()))
                    .named("park")
                    .atClose(market)
                    .start();
        }
    }

    void orderSent() {
        orderTimeout.setAfter(250, MILLISECONDS);
    }

    void orderAcknowledged() {
        orderTimeout.cancel();
    }

    void stop() {
        scheduler.cancelAll();
        orderTimeout.cancel();
    }
}
