package dev.escapement.timer.engine;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InboxDrainerTest {
    private static final long FAR_NS = HOURS.toNanos(1);
    private static final long VISIT_NS = 3_000_000;

    private final HandDriven driver = new HandDriven(false);

    private List<ScheduledTask<Void>> schedule(int count) {
        return Stream.generate(() -> driver.schedule(() -> {}, FAR_NS))
                .limit(count)
                .toList();
    }

    @Test
    void agreesWithTheModel() {
        EngineModel.check(true);
    }

    @Test
    void aBacklogIsPlacedInStepsOfThirtyTwoMoves() {
        schedule(40);
        List<Long> placed = new ArrayList<>();
        for (int step = 0; step < 3; step++) {
            assertThat(driver.engine.prepare(0)).isZero();
            placed.add(driver.wheelSize());
        }
        assertThat(placed).as("forty to reverse, then forty to place").containsExactly(0L, 24L, 40L);
        assertThat(driver.goToSleep()).isOne();
    }

    @Test
    void aTimerThatIsHalfWayThroughIsNotOverlooked() {
        schedule(40);
        Runnable due = () -> {};
        driver.schedule(due, 0);
        driver.engine.prepare(0);
        assertThat(driver.startNextDue()).isSameAs(due);
    }

    @Test
    void inHeavyTrafficTheDriverVisitsUnaskedAndStopsWhenItEnds() {
        schedule(InboxDrainer.BATCH);
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(VISIT_NS);

        schedule(InboxDrainer.BATCH);
        assertThat(driver.wakeAtNs).as("no producer wakes it").isEqualTo(VISIT_NS);
        driver.nowNs = VISIT_NS - 1;
        driver.goToSleep();
        assertThat(driver.wheelSize()).isEqualTo(InboxDrainer.BATCH);
        driver.nowNs = VISIT_NS;
        driver.goToSleep();
        assertThat(driver.wheelSize()).isEqualTo(2 * InboxDrainer.BATCH);
        assertThat(driver.wakeAtNs).isEqualTo(2 * VISIT_NS);

        driver.schedule(() -> {}, 2 * VISIT_NS - 1).cancel(false);
        ScheduledTask<Void> near = driver.schedule(() -> {}, 2 * VISIT_NS - 1);
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(2 * VISIT_NS - 1);
        near.cancel(false);
        driver.nowNs = 2 * VISIT_NS;
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(FAR_NS);
    }

    @Test
    void aProducerClearsABacklogThatTheDriverLeaves() {
        int most = InboxDrainer.MAX_UNANSWERED_BATCHES * InboxDrainer.BATCH;
        schedule(most - 1);
        assertThat(driver.wheelSize()).isZero();
        schedule(1);
        assertThat(driver.wheelSize()).isEqualTo(most);
    }

    @Test
    void aCancelledFutureKeepsNoNeighbour() {
        List<ScheduledTask<Void>> tasks = schedule(3);
        tasks.get(1).cancel(false);
        driver.goToSleep();
        assertThat(tasks).allMatch(task -> task.nextInInbox == null);
        assertThat(driver.wheelSize()).isEqualTo(2);
    }
}
