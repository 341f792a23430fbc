package dev.escapement.ecosystem;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListeningScheduledExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import dev.escapement.testing.Eventually;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.TimerService;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The timer under code that others wrote. */
class DropInTest {
    private final HashedWheelTimer timer = new HashedWheelTimer();

    @AfterEach
    void stop() {
        timer.close();
    }

    @EnableScheduling
    public static class Jobs {
        final CountDownLatch atRate = new CountDownLatch(3);
        final CountDownLatch byCron = new CountDownLatch(1);
        volatile String thread;

        @Scheduled(fixedRate = 5)
        public void tick() {
            thread = Thread.currentThread().getName();
            atRate.countDown();
        }

        @Scheduled(cron = "* * * * * *")
        public void everySecond() {
            byCron.countDown();
        }
    }

    @Test
    void springRunsScheduledMethodsAndCancelsThemOnClose() {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.registerBean(TaskScheduler.class, () -> new ConcurrentTaskScheduler(timer));
            context.register(Jobs.class);
            context.refresh();
            Jobs jobs = context.getBean(Jobs.class);
            Eventually.await(jobs.atRate);
            Eventually.await(jobs.byCron);
            assertThat(jobs.thread).startsWith("escapement-timer-");
        }
        Eventually.until(() -> timer.pendingCount() == 0);
    }

    @Test
    void reactorTicksTimesOutAndDisposes() {
        var scheduler = Schedulers.fromExecutorService(timer);
        assertThat(Flux.interval(Duration.ofMillis(1), scheduler)
                        .take(5)
                        .collectList()
                        .block())
                .containsExactly(0L, 1L, 2L, 3L, 4L);
        assertThat(Mono.<String>never()
                        .timeout(Duration.ofMillis(2), Mono.just("late"), scheduler)
                        .block())
                .isEqualTo("late");
        Mono.delay(Duration.ofHours(1), scheduler).subscribe();
        scheduler.dispose();
        Eventually.until(timer::isTerminated);
    }

    @Test
    void guavaTimesOutAndReleasesWhatItDidNotNeed() throws Exception {
        assertThatThrownBy(Futures.withTimeout(SettableFuture.create(), Duration.ofMillis(2), timer)::get)
                .hasCauseInstanceOf(TimeoutException.class);
        SettableFuture<String> answer = SettableFuture.create();
        Future<String> guarded = Futures.withTimeout(answer, Duration.ofHours(1), timer);
        answer.set("in time");
        assertThat(guarded.get()).isEqualTo("in time");

        ListeningScheduledExecutorService listening = MoreExecutors.listeningDecorator(timer);
        assertThat(Futures.transform(listening.schedule(() -> 20, 1, MILLISECONDS), number -> number + 1, listening)
                        .get())
                .isEqualTo(21);
        listening.scheduleAtFixedRate(() -> {}, 1, 1, HOURS).cancel(false);
        assertThat(timer.pendingCount()).isZero();
    }

    @Test
    void caffeineExpiresAnEntryThatNobodyTouches() throws Exception {
        CompletableFuture<RemovalCause> removed = new CompletableFuture<>();
        Cache<String, String> cache = Caffeine.newBuilder()
                .scheduler(com.github.benmanes.caffeine.cache.Scheduler.forScheduledExecutorService(timer))
                .expireAfterWrite(Duration.ofMillis(200))
                .<String, String>removalListener((key, value, cause) -> removed.complete(cause))
                .build();
        cache.put("quote", "stale");
        assertThat(removed.get()).isEqualTo(RemovalCause.EXPIRED);
        assertThat(cache.estimatedSize()).isZero();
    }

    @Test
    void micrometerPublishesTheStatistics() {
        MeterRegistry registry = new SimpleMeterRegistry();
        Gauge.builder("timer.pending", timer, TimerService::pendingCount).register(registry);
        FunctionCounter.builder("timer.fired", timer, each -> each.stats().fired())
                .register(registry);
        FunctionCounter.builder("timer.cancelled", timer, each -> each.stats().cancelled())
                .register(registry);
        FunctionCounter.builder("timer.failed", timer, each -> each.stats().failed())
                .register(registry);
        FunctionCounter.builder("timer.rejected", timer, each -> each.stats().rejected())
                .register(registry);
        Timer lateness = registry.timer("timer.lateness");
        timer.setLatenessRecorder(nanos -> lateness.record(nanos, NANOSECONDS));

        timer.schedule(() -> {}, 1, HOURS);
        timer.schedule(() -> {}, 1, HOURS).cancel(false);
        timer.submit(() -> Integer.valueOf("x"));
        timer.shutdown();
        assertThatThrownBy(() -> timer.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        Eventually.until(() -> lateness.count() == 1);
        assertThat(registry.get("timer.pending").gauge().value()).isEqualTo(1);
        assertThat(List.of("timer.fired", "timer.cancelled", "timer.failed", "timer.rejected"))
                .allMatch(name -> registry.get(name).functionCounter().count() == 1);
        assertThat(lateness.max(NANOSECONDS)).isEqualTo((double) timer.stats().worstLatenessNanos());
    }
}
