package dev.escapement.timer;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsTest {
    @Test
    void aDumpShowsTheBlockingTaskAndTheFirstDeadlinesOfMany() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        try (HashedWheelTimer timer = new HashedWheelTimer()) {
            timer.execute(new Named("stuck", () -> {
                started.countDown();
                Eventually.await(release);
            }));
            Eventually.await(started);
            List<Integer> hours =
                    IntStream.rangeClosed(1, 50_000).boxed().collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(hours, new Random(19));
            for (int hour : hours) {
                Future<?> future = timer.schedule(new Named("hour " + hour, () -> {}), hour, HOURS);
                if (hour == 2) {
                    future.cancel(false);
                }
            }
            Alarm moved = timer.newAlarm(new Named("alarm", () -> {}));
            moved.setAfter(1, MINUTES);
            timer.dump();
            moved.setAfter(210, MINUTES);
            String dump = timer.dump();
            release.countDown();
            assertThat(dump)
                    .contains("running", timer.waitStrategy().toString(), "49999 pending")
                    .containsPattern("Running for [\\d.]+ ms: stuck");
            assertThat(dump.lines()
                            .filter(line -> line.startsWith("Due in"))
                            .map(line -> line.replaceFirst(".*: ", "")))
                    .containsExactly("hour 1", "hour 3", "alarm", "hour 4", "hour 5");
        }
    }

    @Test
    void aDumpListsTheFirstDeadlinesHoweverFarTheWheelIsSorted() {
        AtomicLong clock = new AtomicLong();
        Random random = new Random(19);
        NavigableSet<Long> pending = new TreeSet<>();
        try (PolledTimer timer = PolledTimer.builder().clock(clock::get).build()) {
            for (int round = 0; round < 60; round++) {
                random.longs(500, 1, 1L << (12 + round % 20))
                        .map(delayNs -> clock.get() + delayNs)
                        .filter(pending::add)
                        .forEach(dueNs -> {
                            Runnable task = new Named(String.valueOf(dueNs), () -> pending.remove(dueNs));
                            assertThat(timer.schedule(task, dueNs - clock.get(), NANOSECONDS)
                                            .isDone())
                                    .isFalse();
                        });
                for (int step = 0; step < 20; step++) {
                    clock.set(pending.first());
                    timer.poll(1);
                    assertThat(timer.dump()
                                    .lines()
                                    .filter(line -> line.startsWith("Due in"))
                                    .map(line -> Long.valueOf(line.replaceFirst(".*: ", ""))))
                            .containsExactlyElementsOf(pending.stream().limit(5).toList());
                }
            }
        }
    }

    @Test
    void aDumpGivesItsTimesFromNow() {
        AtomicLong clock = new AtomicLong();
        List<String> lines = new ArrayList<>();
        try (PolledTimer timer = PolledTimer.builder().clock(clock::get).build()) {
            timer.schedule(
                    new Named("slow", () -> {
                        clock.set(5_000_000);
                        lines.addAll(timer.dump().lines().skip(2).toList());
                    }),
                    2,
                    MILLISECONDS);
            List.of(4, 5, 9)
                    .forEach(ms ->
                            timer.newAlarm(new Named("at " + ms, () -> {})).setAfter(ms, MILLISECONDS));
            clock.set(2_000_000);
            timer.poll(1);
        }
        assertThat(lines)
                .containsExactly(
                        "Running for 3.000 ms: slow",
                        "Overdue by 1.000 ms: at 4",
                        "Due in 0.000 ms: at 5",
                        "Due in 4.000 ms: at 9");
    }

    @Test
    void aDumpSaysSoWhenItGivesUpAmongAlarmsThatHaveBeenMoved() {
        try (PolledTimer timer = PolledTimer.builder().clock(() -> 0).build()) {
            List<Alarm> alarms =
                    Stream.generate(() -> timer.newAlarm(() -> {})).limit(5_000).toList();
            alarms.forEach(alarm -> alarm.setAfter(1, MINUTES));
            assertThat(timer.dump()).doesNotContain("looked at");
            alarms.forEach(alarm -> alarm.setAfter(1, HOURS));
            assertThat(timer.dump()).contains("Only 4096 timers were looked at");
        }
    }

    @Test
    void aDumpNamesTheExecutorsThreads() {
        ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "worker"));
        try (HashedWheelTimer timer = HashedWheelTimer.builder().executor(pool).build()) {
            assertThat(timer.dump()).contains("No task is running");
            assertThat(CompletableFuture.supplyAsync(timer::dump, timer).join()).contains("running on worker");
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aReportNeedsNeitherManagementNorJfr() {
        assertThat(Forked.java(List.of("--limit-modules", "java.base"), Late.class)
                        .success())
                .contains("victim was 540000.000 ms late: EARLIER_TASK (slow)", "on escapement-late-reporter");
    }

    @Test
    void aReportIsAFlightRecorderEvent(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("late.jfr");
        Forked.java(List.of("-XX:StartFlightRecording=filename=" + file), Late.class)
                .success();
        assertThat(jdk.jfr.consumer.RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.getEventType().getName().startsWith("dev.escapement")))
                .singleElement()
                .satisfies(event -> {
                    assertThat(event.getString("task")).isEqualTo("victim");
                    assertThat(event.getDuration("lateness")).isEqualTo(ofMinutes(9));
                });
    }

    /** Its delay is far longer than any real stall, which could otherwise be named as the cause. */
    static final class Late {
        private Late() {}

        public static void main(String[] arguments) {
            AtomicLong clock = new AtomicLong();
            CompletableFuture<String> report = new CompletableFuture<>();
            PolledTimer timer = PolledTimer.builder().clock(clock::get).build();
            timer.setLateListener(
                    ofMillis(1),
                    late -> report.complete(
                            late + " on " + Thread.currentThread().getName()));
            timer.execute(new Named("slow", () -> clock.set(MINUTES.toNanos(10))));
            timer.schedule(new Named("victim", () -> {}), 1, MINUTES);
            timer.poll(1);
            timer.poll(1);
            System.out.println(report.join());
        }
    }
}
