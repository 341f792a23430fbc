package dev.escapement.schedule.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class TimesTest {
    @Test
    void aSpanIsExactUntilItSaturates() {
        Instant far = Instant.ofEpochSecond(9_223_372_035L, 7);
        assertThat(Times.nanosBetween(Instant.EPOCH, far)).isEqualTo(9_223_372_035_000_000_007L);
        assertThat(Times.nanosBetween(Instant.EPOCH, far.plusSeconds(1))).isEqualTo(Long.MAX_VALUE);
        assertThat(Times.nanosBetween(far.plusSeconds(1), Instant.EPOCH)).isEqualTo(-Long.MAX_VALUE);
    }

    @Test
    void aPhaseIsExactOverAnySpan() {
        Instant origin = Instant.ofEpochSecond(3, 5);
        assertThat(IntervalTimeline.phaseNs(
                        origin, origin.plusSeconds(7L * 10_000_000_000L).plusNanos(9), 7_000_000_000L))
                .isEqualTo(9);
    }
}
