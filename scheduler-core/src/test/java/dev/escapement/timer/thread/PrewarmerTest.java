package dev.escapement.timer.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.timer.engine.Driver;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.ScheduledTask;
import dev.escapement.timer.internal.Prewarmable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrewarmerTest implements Driver {
    private static final long MILLISECOND_NS = 1_000_000;

    private final Prewarmer prewarmer = new Prewarmer(false);
    private final List<Throwable> failures = new ArrayList<>();
    private final Engine real = new Engine(this, null, (task, failure) -> failures.add(failure), Long.MAX_VALUE);
    private long nowNs;
    private int prewarmings;

    private record Task(Runnable prewarming) implements Runnable, Prewarmable {
        @Override
        public void run() {}

        @Override
        public void prewarm() {
            prewarming.run();
        }
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public void wakeBy(long timeNs) {}

    private List<Long> leadsNs(long fromNs, long dueNs, boolean prewarmable) {
        return Stream.iterate(
                        prewarmer.leadNs(dueNs, dueNs - fromNs, prewarmable),
                        leadNs -> leadNs > 0,
                        leadNs -> prewarmer.leadNs(dueNs, leadNs, prewarmable))
                .toList();
    }

    private Future<?> makeReady(Runnable prewarming) {
        Future<?> future = real.submit(new ScheduledTask<Void>(real, new Task(prewarming), 0, 0));
        assertThat(real.findDue(0)).isTrue();
        return future;
    }

    @Test
    void theLongerThePauseTheMoreDryRuns() {
        assertThat(leadsNs(0, 3 * MILLISECOND_NS, false)).containsExactly(2_500_000L, 400_000L, 100_000L, 20_000L);
        prewarmer.taskStarted("task", 0);
        assertThat(leadsNs(0, 51 * MILLISECOND_NS, false)).hasSize(4);
        assertThat(leadsNs(0, 50_001, false)).containsExactly(20_000L);
        assertThat(leadsNs(0, 50_000, false)).isEmpty();
    }

    @Test
    void otherTasksDoNotKeepAPrewarmableOneWarm() {
        prewarmer.taskStarted("task", 0);
        assertThat(leadsNs(0, 3 * MILLISECOND_NS, true)).hasSize(4);
        prewarmer.taskStarted(new Task(() -> {}), 0);
        assertThat(leadsNs(0, 3 * MILLISECOND_NS, true)).hasSize(1);
    }

    @Test
    void aTaskIsPrewarmedOnlyWithTwiceTheTimeThatTheLastOneTook() {
        makeReady(() -> {
            prewarmings++;
            nowNs += 200_000;
        });
        prewarmer.prewarmTask(real, Prewarmer.LAST_LEAD_NS, Prewarmer.LAST_LEAD_NS);
        assertThat(prewarmings).isZero();
        prewarmer.prewarmTask(real, 2_500_000, 1);
        prewarmer.prewarmTask(real, 500_000, 400_000);
        assertThat(prewarmings).isOne();
        prewarmer.prewarmTask(real, 500_000, 400_001);
        assertThat(prewarmings).isEqualTo(2);
    }

    @Test
    void prewarmingThatThrowsIsReportedAndTheTaskStillRuns() {
        Error failure = new NoClassDefFoundError();
        Future<?> future = makeReady(() -> {
            throw failure;
        });
        prewarmer.prewarmTask(real, 2_500_000, 2_500_000);
        assertThat(failures).containsExactly(failure);
        assertThat(real.startNextDue(0)).isTrue();
        assertThat(future).isDone();
    }

    @Test
    void aTaskThatIsBeingPrewarmedIsReturnedByShutdownNow() {
        List<Object> returned = new ArrayList<>();
        Future<?> future = makeReady(() -> returned.addAll(real.stop()));
        prewarmer.prewarmTask(real, 2_500_000, 2_500_000);
        assertThat(returned).containsExactly(future);
        assertThat(real.startNextDue(0)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachDryRunStartsOneTaskAndLeavesNothingPending(boolean handsOff) {
        Prewarmer own = new Prewarmer(handsOff);
        own.loadClasses();
        long before = own.engine.counters.fired();
        for (int i = 0; i < 5_000; i++) {
            own.arm();
            own.arm();
            assertThat(own.engine.startNextDue(0)).isTrue();
        }
        assertThat(own.engine.counters.fired() - before).isEqualTo(5_000);
        assertThat(own.engine.pendingCount()).isZero();
    }
}
