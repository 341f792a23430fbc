package dev.escapement.timer;

import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.timer.internal.TimerAccess;
import dev.escapement.timer.internal.TimerInternals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reporter's own thread. The delays are far longer than any real stall. */
class LateListenerTest {
    private final AtomicLong clock = new AtomicLong();
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final BlockingQueue<LateFiring> reports = new LinkedBlockingQueue<>();
    private final PolledTimer timer = PolledTimer.builder()
            .clock(clock::get)
            .errorHandler((task, failure) -> failures.add(failure))
            .build();
    private final TimerInternals internals = TimerAccess.of(timer);

    @AfterEach
    void close() {
        timer.close();
    }

    private void fireTenMinutesLate() {
        timer.schedule(new Named("victim", () -> {}), 1, MINUTES);
        clock.addAndGet(MINUTES.toNanos(11));
        timer.poll(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"replaced", "removed", "closed"})
    void itsThreadIsADaemonThatEndsWhenTheListenerIs(String how) {
        CompletableFuture<Thread> reporter = new CompletableFuture<>();
        timer.setLateListener(ofMinutes(1), late -> reporter.complete(Thread.currentThread()));
        fireTenMinutesLate();
        assertThat(reporter.join().isDaemon()).isTrue();
        if (how.equals("closed")) {
            timer.close();
        } else {
            timer.setLateListener(ofMinutes(1), how.equals("removed") ? null : reports::add);
        }
        Eventually.until(() -> !reporter.join().isAlive());
        assertThat(internals.reportsLateFirings()).isEqualTo(!how.equals("removed"));
    }

    @Test
    void aListenerThatThrowsIsReportedAndHearsTheNext() throws InterruptedException {
        RuntimeException broken = new IllegalStateException("on purpose");
        timer.setLateListener(ofMinutes(1), late -> {
            throw broken;
        });
        for (int firing = 0; firing < 2; firing++) {
            fireTenMinutesLate();
            assertThat(failures.take()).isSameAs(broken);
        }
    }

    @Test
    void everyObserverHearsBesideTheListener() throws InterruptedException {
        List<Long> latenessesNs = new ArrayList<>();
        internals.observeLateness(latenessesNs::add, reports::add);
        internals.observeLateness(latenessesNs::add, reports::add);
        timer.setLateListener(ofMinutes(1), reports::add);
        fireTenMinutesLate();
        assertThat(latenessesNs).containsExactly(MINUTES.toNanos(10), MINUTES.toNanos(10));
        for (int hearer = 0; hearer < 3; hearer++) {
            assertThat(reports.take()).hasToString("victim was 600000.000 ms late: UNKNOWN");
        }
    }

    @Test
    void aWaitInAnExecutorThatTheTimerDoesNotKnowIsReported() throws InterruptedException {
        clock.set(MINUTES.toNanos(60));
        internals.reportQueued("unheard", MINUTES.toNanos(9), MINUTES.toNanos(9));
        timer.setLateListener(ofMinutes(2), reports::add);
        internals.reportQueued("handed off late", MINUTES.toNanos(9), MINUTES.toNanos(6));
        internals.reportQueued("victim", MINUTES.toNanos(9), MINUTES.toNanos(8));
        assertThat(reports.take()).hasToString("victim was 540000.000 ms late: EXECUTOR_QUEUE");
    }

    @Test
    void aRecordingThatStartsLaterHasTheReport(@TempDir Path directory) throws InterruptedException, IOException {
        Path file = directory.resolve("late.jfr");
        timer.setLateListener(ofMinutes(1), reports::add);
        try (Recording recording = new Recording()) {
            recording.start();
            fireTenMinutesLate();
            reports.take();
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(event -> event.getEventType().getName().equals("dev.escapement.LateFiring"))
                .extracting(event -> event.getDuration("lateness"))
                .contains(ofMinutes(10));
    }
}
