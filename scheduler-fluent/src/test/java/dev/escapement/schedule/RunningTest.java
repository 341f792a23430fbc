package dev.escapement.schedule;

import static dev.escapement.schedule.Replay.instants;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.CapturedLog;
import dev.escapement.timer.internal.TimerAccess;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RunningTest {
    private final Replay replay = new Replay("2026-01-05T08:00:00Z");
    private final List<String> events = new ArrayList<>();

    private final ExecutionListener recorder = new ExecutionListener() {
        @Override
        public void onStart(Run run) {
            events.add("start " + run.number());
        }

        @Override
        public void onSuccess(Run run, Object result) {
            events.add("success " + result);
        }

        @Override
        public void onFailure(Run run, Throwable failure) {
            events.add("failure " + failure.getClass().getSimpleName());
        }

        @Override
        public void onEnd(ScheduleEnd end) {
            events.add("end " + end.reason());
        }
    };

    @Test
    void aFailureIsHeardAndTheScheduleGoesOn() {
        Iterator<String> inputs = List.of("1", "x", "3").iterator();
        Schedule<Integer> schedule = replay.scheduler
                .schedule(() -> Integer.valueOf(inputs.next()))
                .repeat(ofHours(1), 3)
                .withExecutionListener(recorder);
        ScheduleHandle<Integer> handle = schedule.start();
        assertThat(handle.getTaskId()).isEqualTo(schedule.getTaskId());

        replay.timer.advanceBy(ofHours(1));
        assertThat(handle.lastResult()).isEmpty();
        assertThat(handle.lastFailure()).containsInstanceOf(NumberFormatException.class);
        assertThat(handle.nextRun()).contains(Instant.parse("2026-01-05T10:00:00Z"));
        replay.timer.advanceBy(ofDays(1));
        assertThat(handle.lastResult()).contains(3);
        assertThat(handle.lastFailure()).isEmpty();
        assertThat(handle.runCount()).isEqualTo(3);
        assertThat(handle.nextRun()).isEmpty();
        assertThat(handle.cancel()).isFalse();
        assertThat(handle.completion().getNow(null).endTime()).isEqualTo("2026-01-05T10:00:00Z");
        assertThat(events)
                .containsExactly(
                        "start 1",
                        "success 1",
                        "start 2",
                        "failure NumberFormatException",
                        "start 3",
                        "success 3",
                        "end COMPLETED");
    }

    @Test
    void withNoListenerTroubleIsLogged() {
        try (CapturedLog log = new CapturedLog()) {
            replay.scheduler
                    .schedule(() -> Integer.valueOf("x"))
                    .named("nav")
                    .at(LocalTime.NOON)
                    .start();
            replay.stepTo("2026-01-07T13:00:00Z");
            assertThat(log.text())
                    .contains(
                            "nav skipped 2 runs",
                            "Run 1 of nav, due 2026-01-07T12:00:00Z failed",
                            "NumberFormatException");
        }
    }

    @Test
    void aListenerThatThrowsHarmsNothing() {
        ExecutionListener broken = (ExecutionListener) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ExecutionListener.class}, (proxy, method, arguments) -> {
                    throw new AssertionError("listener bug");
                });
        ScheduleHandle<String> handle = replay.scheduler
                .schedule(() -> "ok")
                .withExecutionListener(broken)
                .withExecutionListener(recorder)
                .start();
        replay.timer.advanceBy(Duration.ZERO);
        assertThat(events).containsExactly("start 1", "success ok", "end COMPLETED");
        assertThat(handle.completion()).isCompleted();
    }

    @Test
    void aPauseSkipsRunsAndDoesNotMakeThemUp() {
        ScheduleHandle<Void> handle = replay.schedule().repeat(ofHours(1), 1).start();
        handle.pause();
        replay.timer.advanceBy(ofHours(1));
        assertThat(handle.isPaused()).isTrue();
        handle.resume();
        replay.timer.advanceBy(ofDays(1));
        assertThat(replay.skipped()).containsExactly("1 PAUSED 2026-01-05T08:00:00Z", "1 PAUSED 2026-01-05T09:00:00Z");
        assertThat(replay.started()).isEqualTo(instants("2026-01-05T10:00:00Z"));
    }

    @Test
    void aTaskThatCancelsItselfFinishesFirst() {
        replay.scheduler
                .scheduleWithRun(run -> events.add("cancelled " + run.handle().cancel()))
                .repeatIndefinitely(ofHours(1))
                .withExecutionListener(recorder)
                .start();
        replay.timer.advanceBy(ofDays(1));
        assertThat(events).containsExactly("start 1", "cancelled true", "success null", "end CANCELLED");
    }

    @Test
    void theSchedulerListsAndCancelsButLeavesItsExecutorRunning() {
        replay.schedule().named("first").delay(ofHours(2)).start();
        replay.schedule().named("second").at(LocalTime.NOON).start();
        assertThat(replay.scheduler.liveSchedules())
                .extracting(ScheduleHandle::name)
                .containsExactly("first", "second");
        assertThat(TimerAccess.of(replay.timer).listeners()).hasSize(1);
        replay.scheduler.cancelAll();
        assertThat(replay.scheduler.liveSchedules()).isEmpty();
        assertThat(replay.ends)
                .extracting(ScheduleEnd::reason)
                .containsExactly(ScheduleEnd.Reason.CANCELLED, ScheduleEnd.Reason.CANCELLED);
        assertThat(replay.timer.pendingCount()).isZero();
        assertThat(replay.timer.isShutdown()).isFalse();
        assertThat(TimerAccess.of(replay.timer).listeners()).isEmpty();
    }

    @Test
    void aSchedulesOwnExecutorRunsItAndCannotHoldUpACancellation() {
        Queue<Runnable> queue = new ArrayDeque<>();
        ScheduleHandle<Void> handle = replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .withExecutor(queue::add)
                .start();
        replay.timer.advanceBy(ofHours(2));
        assertThat(queue).hasSize(1);
        queue.remove().run();
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T10:00:00Z"));

        replay.timer.advanceBy(ofHours(1));
        handle.cancel();
        assertThat(handle.completion()).isCompleted();
        queue.remove().run();
        assertThat(replay.runs).hasSize(1);
    }

    @Test
    void aRejectedRunIsSkippedAndReported() {
        ExecutorService closed = Executors.newSingleThreadExecutor();
        closed.shutdown();
        replay.schedule().repeatIndefinitely(ofHours(1)).withExecutor(closed).start();
        replay.timer.advanceBy(ofHours(1));
        assertThat(replay.skipped())
                .containsExactly("1 REJECTED 2026-01-05T08:00:00Z", "1 REJECTED 2026-01-05T09:00:00Z");
    }

    @Test
    void theNextRunIsWorkedOutAfterTheTask() {
        replay.scheduler
                .schedule(() -> events.add("task"))
                .following(after -> {
                    events.add("rule");
                    return Optional.of(after.plus(ofHours(1)));
                })
                .start();
        replay.timer.advanceBy(ofHours(2));
        assertThat(events).containsExactly("rule", "task", "rule", "task", "rule");
    }

    @Test
    @Tag("slow")
    void aHundredThousandSchedulesShareOneTimer() {
        AtomicInteger runs = new AtomicInteger();
        for (int i = 0; i < 100_000; i++) {
            replay.scheduler
                    .schedule(runs::incrementAndGet)
                    .at(LocalTime.ofSecondOfDay(i % 86_400))
                    .start();
        }
        assertThat(replay.timer.pendingCount()).isOne();
        replay.timer.advanceBy(ofDays(2));
        assertThat(runs).hasValue(200_000);
    }

    @Test
    void schedulesAreListedInTheOrderOfTheirIds() {
        List<ScheduleHandle<Void>> handles =
                Stream.generate(() -> replay.schedule().start()).limit(20).toList();
        assertThat(replay.scheduler.liveSchedules()).isEqualTo(handles);
    }

    @Test
    void aRunThatFellDueDuringAPauseIsNotMadeUpByABusyPool() {
        Queue<Runnable> pool = new ArrayDeque<>();
        ScheduleHandle<Void> handle = replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .withExecutor(pool::add)
                .start();
        handle.pause();
        replay.timer.advanceBy(ofHours(1));
        handle.resume();
        pool.remove().run();
        replay.timer.advanceBy(ofHours(1));
        pool.remove().run();
        assertThat(replay.skipped()).containsExactly("1 PAUSED 2026-01-05T09:00:00Z");
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T10:00:00Z"));
    }

    @Test
    void catchingUpPassesOverEachPauseThatCameWhileItWaited() {
        Queue<Runnable> pool = new ArrayDeque<>();
        ScheduleHandle<Void> handle = replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .whenLate(LateRuns.catchUp())
                .withExecutor(pool::add)
                .start();
        replay.timer.advanceBy(Duration.ofMinutes(30));
        for (int i = 0; i < 2; i++) {
            replay.timer.advanceBy(ofHours(1));
            handle.pause();
            replay.timer.advanceBy(ofHours(1));
            handle.resume();
        }
        while (!pool.isEmpty()) {
            pool.remove().run();
            replay.timer.advanceBy(Duration.ZERO);
        }
        assertThat(replay.scheduled()).isEqualTo(instants("2026-01-05T09:00:00Z", "2026-01-05T11:00:00Z"));
        assertThat(replay.skipped()).containsExactly("1 PAUSED 2026-01-05T10:00:00Z", "1 PAUSED 2026-01-05T12:00:00Z");
    }

    @Test
    @Tag("slow")
    void fiftyThousandSchedulersShareOneTimerAndEndInTheOrderOfTheirStarts() {
        List<ScheduleHandle<Void>> handles = Stream.generate(() -> new ScheduledExecutorServiceScheduler(replay.timer)
                        .schedule(() -> {})
                        .at(LocalTime.NOON)
                        .withExecutionListener(replay)
                        .start())
                .limit(50_000)
                .toList();
        replay.timer.advanceBy(ofDays(1));
        replay.timer.shutdown();
        assertThat(handles).allMatch(handle -> handle.runCount() == 1);
        assertThat(replay.ends.stream().map(ScheduleEnd::handle).toList()).isEqualTo(handles);
    }
}
