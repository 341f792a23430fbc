package dev.escapement.timer.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpansTest {
    /** Span n is from 10n to 10n + 4. Of a hundred, the oldest that is kept ends at 364. */
    @ParameterizedTest
    @CsvSource({"3, 0, 12", "3, 12, 6", "3, 14, 4", "3, 24, 0", "100, 364, 252", "100, 100, 516"})
    void whatIsTooLongAgoToTellCountsAsCovered(int count, long fromNs, long coveredNs) {
        Spans spans = new Spans();
        for (long each = 0; each < count; each++) {
            spans.add(10 * each, 10 * each + 4);
        }
        assertThat(spans.mostSinceNs(fromNs)).isEqualTo(coveredNs);
    }
}
