package dev.escapement.timer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.timer.internal.Rehearsable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApproachTest {
    private static final long MILLISECOND_NS = 1_000_000;
    private static final Rehearsable REHEARSABLE = () -> {};

    private final Approach approach = new Approach();

    /** Waits as the timer's thread would, and returns the leads at which it stopped. */
    private List<Long> leadsNs(long fromNs, long untilNs) {
        List<Long> leadsNs = new ArrayList<>();
        for (long leadNs = approach.leadNs(untilNs, fromNs);
                leadNs > 0;
                leadNs = approach.leadNs(untilNs, untilNs - leadNs)) {
            leadsNs.add(leadNs);
            approach.passed(leadNs);
        }
        return leadsNs;
    }

    @Test
    void theFirstTimerAndOneAfterALullGetFourRehearsals() {
        assertThat(leadsNs(0, 3 * MILLISECOND_NS)).containsExactly(2_500_000L, 500_000L, 100_000L, 20_000L);
        approach.started("task", 3 * MILLISECOND_NS);
        assertThat(leadsNs(3 * MILLISECOND_NS, 54 * MILLISECOND_NS)).hasSize(4);
    }

    @Test
    void aBusyTimerGetsOneAndADenseOneNone() {
        approach.started("task", 0);
        assertThat(leadsNs(0, Approach.LULL_NS)).containsExactly(20_000L);
        assertThat(leadsNs(0, Approach.COOLING_NS + 1)).containsExactly(20_000L);
        assertThat(leadsNs(0, Approach.COOLING_NS)).isEmpty();
    }

    @Test
    void otherTasksDoNotKeepARehearsableOneWarm() {
        approach.started("task", 0);
        approach.expect(REHEARSABLE);
        assertThat(leadsNs(0, 10 * MILLISECOND_NS)).hasSize(4);
        approach.started(REHEARSABLE, 10 * MILLISECOND_NS);
        approach.expect(REHEARSABLE);
        assertThat(leadsNs(10 * MILLISECOND_NS, 20 * MILLISECOND_NS)).hasSize(1);
    }

    @Test
    void aFullRehearsalNeedsTwiceTheTimeThatTheLastOneTook() {
        assertThat(approach.allowsFullRehearsal(Approach.LAST_LEAD_NS, Approach.LAST_LEAD_NS))
                .isFalse();
        approach.rehearsedInFull(200_000);
        assertThat(approach.allowsFullRehearsal(500_000, 400_001)).isTrue();
        assertThat(approach.allowsFullRehearsal(500_000, 400_000)).isFalse();
        approach.rehearsedInFull(9 * MILLISECOND_NS);
        assertThat(approach.allowsFullRehearsal(Approach.FIRST_LEAD_NS, Approach.FIRST_LEAD_NS))
                .isTrue();
    }
}
