package dev.escapement.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Forked;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.LateFiring;
import dev.escapement.timer.PolledTimer;
import dev.escapement.timer.VirtualTimer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator can ask of a running scheduler. */
class OperatorTest {
    private static final ExchangeCalendar XNYS = Calendars.exchange("XNYS");

    private final Replay replay = new Replay("2026-06-02T12:00:00Z");

    @Test
    void anExtraRunIsMarkedAndMovesNothing() {
        ScheduleHandle<Void> handle =
                replay.schedule().delay(ofHours(1)).repeat(ofHours(1), 2).start();
        assertThat(handle.runNow()).isTrue();
        assertThat(handle.runNow()).as("one is waiting").isFalse();
        assertThat(handle.nextRun()).contains(Instant.parse("2026-06-02T13:00:00Z"));
        replay.timer.advanceBy(ofDays(1));
        assertThat(replay.started())
                .isEqualTo(Replay.instants("2026-06-02T12:00:00Z", "2026-06-02T13:00:00Z", "2026-06-02T14:00:00Z"));
        assertThat(replay.runs).extracting(Run::isExtra).containsExactly(true, false, false);
        assertThat(handle.runNow()).as("ended").isFalse();
    }

    @Test
    void anExtraRunOverridesAPauseAndHasASession() {
        ScheduleHandle<Void> endOfDay =
                replay.schedule().afterClose(XNYS, ofMinutes(30)).start();
        ScheduleHandle<Void> startOfDay =
                replay.schedule().beforeOpen(XNYS, ofMinutes(30)).start();
        endOfDay.pause();
        endOfDay.runNow();
        startOfDay.runNow();
        replay.timer.advanceBy(Duration.ZERO);
        assertThat(replay.runs)
                .extracting(run -> run.session().orElseThrow().date().getDayOfMonth())
                .containsExactly(1, 2);
        assertThatIllegalStateException()
                .isThrownBy(replay.schedule().during(XNYS, () -> {}).start()::runNow);
    }

    @Test
    void anExtraRunWaitsForTheOneInProgressEvenTheLast() {
        List<String> steps = new ArrayList<>();
        replay.scheduler
                .scheduleWithRun(run -> {
                    steps.add("in since " + run.handle().runningSince().orElseThrow());
                    if (!run.isExtra()) {
                        run.handle().runNow();
                    }
                    steps.add("out");
                })
                .at(Instant.parse("2026-06-02T13:00:00Z"))
                .start();
        replay.timer.advanceBy(ofHours(2));
        assertThat(steps)
                .containsExactly("in since 2026-06-02T13:00:00Z", "out", "in since 2026-06-02T13:00:00Z", "out");
    }

    @Test
    void everyRequestThatIsAcceptedHasItsRun() {
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
            for (int round = 0; round < 100; round++) {
                AtomicInteger extras = new AtomicInteger();
                ScheduleHandle<Void> handle = scheduler
                        .scheduleWithRun(run -> extras.addAndGet(run.isExtra() ? 1 : 0))
                        .repeat(ofNanos(10_000), 3)
                        .start();
                long accepted = IntStream.range(0, 500)
                        .filter(request -> handle.runNow())
                        .count();
                handle.completion().join();
                assertThat(extras).hasValue((int) accepted);
            }
        }
    }

    @Test
    void upcomingListsTheRunsThatAreThenMade() {
        replay.schedule()
                .named("bar")
                .when("every 3h while XNYS open including close")
                .start();
        replay.schedule()
                .named("cancel")
                .when("at XNYS close priority 1 except 2026-06-03")
                .start();
        replay.schedule().named("twice").when("every 5h 2 times").start();
        replay.schedule().named("paused").when("every 1h").start().pause();
        List<String> listed =
                replay.scheduler.upcoming(12).stream().map(Upcoming::toString).toList();
        replay.timer.advanceBy(ofDays(3));
        assertThat(replay.runs.stream()
                        .limit(12)
                        .map(run -> run.scheduledTime() + " " + run.handle().name()))
                .isEqualTo(listed);
    }

    @Test
    void aSchedulersListenerHearsEveryScheduleAndAFailureIsLoggedOnce() {
        List<String> heard = new ArrayList<>();
        replay.scheduler.schedule(() -> {}).named("early").atClose(XNYS).start();
        replay.scheduler.addListener(new ExecutionListener() {
            @Override
            public void onStart(Run run) {
                heard.add(run.handle().name());
            }
        });
        replay.scheduler
                .scheduleWithRun(run -> {
                    throw new IOException("down");
                })
                .named("late")
                .atClose(XNYS)
                .start();
        try (CapturedLog log = new CapturedLog()) {
            replay.timer.advanceBy(ofDays(1));
            assertThat(log.text()).containsOnlyOnce("Run 1 of late");
        }
        assertThat(heard).containsExactly("early", "late");
    }

    @Test
    void aFlightRecordingHasRunsFailuresAndSkipsButNoPrewarming(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("runs.jfr");
        Forked.java(
                        List.of(
                                "-XX:StartFlightRecording=settings=none,+dev.escapement.ScheduleRun#enabled=true,filename="
                                        + file),
                        Recorded.class)
                .success();
        assertThat(jdk.jfr.consumer.RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.getEventType().getName().startsWith("dev.escapement"))
                        .map(event -> event.getEventType().getLabel() + " " + event.getString("schedule")))
                .containsExactlyInAnyOrder(
                        "Schedule Run good", "Schedule Run bad", "Schedule Failure bad", "Schedule Skip excluded");
    }

    static final class Recorded {
        private Recorded() {}

        public static void main(String[] arguments) {
            Replay replay = new Replay("2026-06-02T12:00:00Z");
            replay.scheduler.schedule(() -> {}).named("good").atClose(XNYS).start();
            replay.scheduler
                    .scheduleWithRun(run -> {
                        throw new IOException("down");
                    })
                    .named("bad")
                    .start();
            replay.schedule().named("excluded").withExclusions(clock -> true).start();
            replay.timer.advanceBy(ofDays(1));
        }
    }

    @Test
    void aLateReportNamesTheSchedules() throws InterruptedException {
        AtomicLong nanos = new AtomicLong();
        PolledTimer timer = PolledTimer.builder().clock(nanos::get).build();
        BlockingQueue<LateFiring> reports = new LinkedBlockingQueue<>();
        Queue<Runnable> pool = new ArrayDeque<>();
        timer.setLateListener(ofSeconds(1), reports::add);
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        scheduler.schedule(() -> nanos.set(SECONDS.toNanos(60))).named("mark").start();
        scheduler.schedule(() -> {}).named("flatten").delay(ofSeconds(1)).start();
        scheduler
                .schedule(() -> {})
                .named("report")
                .delay(ofSeconds(60))
                .withExecutor(pool::add)
                .start();
        IntStream.range(0, 9).forEach(turn -> timer.poll(1));
        nanos.set(SECONDS.toNanos(90));
        pool.remove().run();
        assertThat(reports.take()).hasToString("flatten was 59000.000 ms late: EARLIER_TASK (mark)");
        assertThat(reports.take()).hasToString("report was 30000.000 ms late: EXECUTOR_QUEUE");
        timer.close();
    }

    @Test
    void anExtraRunThatThePoolRefusesIsNotMadeOnTheTimersThread() {
        ScheduleHandle<Void> handle = replay.schedule()
                .atClose(XNYS)
                .withExecutor(task -> {
                    throw new RejectedExecutionException("full");
                })
                .start();
        handle.pause();
        handle.runNow();
        replay.timer.advanceBy(Duration.ZERO);
        assertThat(replay.runs).isEmpty();
        assertThat(replay.skips).extracting(Skip::reason).containsExactly(Skip.Reason.REJECTED);
    }

    @Test
    void aCrowdOfSchedulesIsABacklogAndAnOverdueRunIsNot() throws InterruptedException {
        AtomicLong nanos = new AtomicLong();
        BlockingQueue<LateFiring> reports = new LinkedBlockingQueue<>();
        VirtualTimer wall = VirtualTimer.startingAt(Instant.EPOCH);
        try (PolledTimer timer = PolledTimer.builder().clock(nanos::get).build()) {
            timer.setLateListener(ofMillis(1), reports::add);
            Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer, wall.clock());
            scheduler.schedule(() -> {}).at(Instant.EPOCH.minusSeconds(3_600)).start();
            timer.poll(1);
            assertThat(reports.take().cause()).isEqualTo(LateFiring.Cause.UNKNOWN);
            for (int each = 0; each < 150; each++) {
                scheduler
                        .schedule(() -> {
                            nanos.addAndGet(10_000);
                            wall.advanceBy(ofNanos(10_000));
                        })
                        .at(Instant.EPOCH)
                        .start();
            }
            timer.poll(1);
            timer.poll(1);
            assertThat(reports.take().cause())
                    .isIn(LateFiring.Cause.BACKLOG, LateFiring.Cause.GARBAGE_COLLECTION, LateFiring.Cause.CPU_QUOTA);
        }
    }
}
