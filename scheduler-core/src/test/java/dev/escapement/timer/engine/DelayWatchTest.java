package dev.escapement.timer.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.timer.internal.StandIn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DelayWatchTest {
    private static final long THRESHOLD_NS = 80;

    private final DelayWatch watch = new DelayWatch(THRESHOLD_NS);

    private Delay victim(long dueNs, long startNs) {
        watch.fired("victim", dueNs, startNs, startNs);
        return watch.poll();
    }

    /** An eighth of the threshold makes a task long or a gap count, and half makes a task a suspect. */
    @ParameterizedTest
    @CsvSource({"10, 0, 0", "11, 11, 0", "40, 40, 0", "41, 41, 41"})
    void aTaskCountsOnlyIfItCouldMatter(long tookNs, long longTasksNs, long longestNs) {
        watch.fired("earlier", 1_000, 1_000, 1_000 + tookNs);
        assertThat(victim(1_000, 1_100))
                .extracting(Delay::busyNs, Delay::longTasksNs, Delay::longestNs, Delay::longestWholeNs)
                .containsExactly(tookNs, longTasksNs, longestNs, longestNs);
    }

    @ParameterizedTest
    @CsvSource({"10, 100", "11, 89"})
    void aShortGapCountsAsWork(long gapNs, long busyNs) {
        watch.fired("earlier", 1_000, 1_000, 1_100 - gapNs);
        assertThat(victim(1_000, 1_100).busyNs()).isEqualTo(busyNs);
    }

    @ParameterizedTest
    @CsvSource({"1000, first, 500", "1400, second, 200"})
    void theSuspectIsTheTaskThatTookMostOfTheTimeSinceTheDeadline(long dueNs, String suspect, long itsShareNs) {
        watch.fired("first", 1_000, 1_000, 1_500);
        watch.fired("second", 1_000, 1_500, 1_700);
        assertThat(watch.poll().task()).isEqualTo("second");
        assertThat(victim(dueNs, 1_700))
                .extracting(Delay::longest, Delay::longestNs)
                .containsExactly(suspect, itsShareNs);
    }

    @ParameterizedTest
    @CsvSource({"1500, slow", "1501,"})
    void aSuspectIsLetGoOnceItIsOld(long beforeNs, String suspect) {
        watch.fired("slow", 1_000, 1_000, 1_500);
        watch.forgetTasksBefore(beforeNs);
        assertThat(victim(1_000, 1_500).longest()).isEqualTo(suspect);
    }

    @Test
    void aStandInIsReportedAsItsFirstTaskAndBlamedAsItsLast() {
        record Batch(Object first, Object last, long lastStartedAfterNs) implements StandIn {
            @Override
            public long firstLatenessNs(long ownLatenessNs) {
                return ownLatenessNs + 90;
            }
        }
        watch.fired(new Batch("mark", "flatten", 100), 1_000, 1_000, 1_500);
        assertThat(watch.poll()).extracting(Delay::task, Delay::dueNs).containsExactly("mark", 910L);
        assertThat(victim(1_000, 1_500))
                .extracting(Delay::longest, Delay::longestNs)
                .containsExactly("flatten", 400L);
    }

    @ParameterizedTest
    @CsvSource({"1000, 1080,", "1000, 1081, 81", "1080, 1200, 120", "1081, 1200,"})
    void aWaitInAnExecutorIsReportedOnlyAfterAPunctualHandOff(long handedOffNs, long startNs, Long queuedNs) {
        watch.leftQueue("victim", 1_000, handedOffNs, startNs);
        Delay delay = watch.poll();
        assertThat(delay == null ? null : (Long) delay.queuedNs()).isEqualTo(queuedNs);
    }

    @Test
    void noMoreThanTheBoundAreKept() {
        for (int each = 0; each <= DelayWatch.MOST_WAITING; each++) {
            watch.fired("victim", 0, 1_000, 1_000);
        }
        for (int each = 0; each < DelayWatch.MOST_WAITING; each++) {
            assertThat(watch.poll()).isNotNull();
        }
        assertThat(watch.poll()).isNull();
        assertThat(watch.dropped()).isOne();
    }
}
