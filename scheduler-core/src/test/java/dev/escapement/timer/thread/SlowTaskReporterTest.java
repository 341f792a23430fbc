package dev.escapement.timer.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.CapturedLog;
import org.junit.jupiter.api.Test;

class SlowTaskReporterTest {
    @Test
    void warningsAreRateLimitedAndCounted() {
        SlowTaskReporter reporter = new SlowTaskReporter(1_000_000);
        try (CapturedLog log = new CapturedLog()) {
            reporter.taskRan("quick", 500, 1_000_500);
            reporter.recorderRan("quick", 500, 1_000_500);
            reporter.taskRan("first", 500_000, 3_000_000);
            reporter.taskRan("second", 0, 3_000_000);
            reporter.recorderRan("third", 0, 4_000_000);
            reporter.recorderRan("fourth", 9_003_000_000L, 10_003_000_000L);
            assertThat(log.text().lines())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("first held up the timer thread for 2.500 ms."),
                            line -> assertThat(line).contains("recorder fourth", "1000.000 ms", "and 2 more"));
        }
    }
}
