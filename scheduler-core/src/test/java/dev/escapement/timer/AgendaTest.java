package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The work that is done while nothing is due. */
@SuppressWarnings("UnnecessaryLambda") // The tests compare the task by identity.
class AgendaTest {
    private static final long FAR_NS = HOURS.toNanos(1);
    private static final Runnable NOTHING = () -> {};

    private final HandDriven driver = new HandDriven(false);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void agreesWithTheModel(boolean withExecutor) {
        EngineModel.check(withExecutor);
    }

    @Test
    void sortingWaitsUntilALeadThatGrowsWithTheNumberPending() {
        for (int i = 500; i > 0; i--) {
            driver.schedule(NOTHING, FAR_NS + i % 7 * 1_000L + i);
        }
        driver.goToSleep();
        long firstNs = FAR_NS + 7;
        assertThat(driver.wakeAtNs).isEqualTo(firstNs - 8_000_000 - 500 * 1_024);

        driver.nowNs = driver.wakeAtNs;
        assertThat(driver.engine.prepare(driver.nowNs)).isEqualTo(driver.nowNs);
        driver.nowNs = FAR_NS - 1;
        driver.goToSleep();
        assertThat(driver.wakeAtNs).isEqualTo(firstNs);
    }

    @Test
    void aBacklogThatIsNotEarlierDoesNotDelayATimerThatIsDue() {
        driver.schedule(NOTHING, 5);
        driver.goToSleep();
        ScheduledTask<Void> behind = driver.schedule(() -> {}, 5);
        driver.nowNs = 5;
        assertThat(driver.startNextDue()).isSameAs(NOTHING);
        assertThat(behind.isLinked()).isFalse();
    }

    @Test
    void noCallKeepsTheLock() throws Exception {
        driver.schedule(NOTHING, 5);
        driver.engine.nextDeadlineNs();
        driver.engine.peek(5);
        driver.startNextDue();
        driver.goToSleep();
        for (int i = 0; i < Intake.MAX_UNANSWERED_BATCHES * Admission.BATCH; i++) {
            driver.schedule(NOTHING, FAR_NS).cancel(false);
        }
        driver.engine.stop();
        assertThat(CompletableFuture.supplyAsync(driver.engine::nextDeadlineNs).get(1, MINUTES))
                .isEqualTo(Nanos.NEVER);
    }

    @Test
    void onlyCallingUpPutsATimerOnDeck() {
        ScheduledTask<Void> task = driver.schedule(NOTHING, 5);
        driver.goToSleep();
        driver.engine.peek(5);
        assertThat(task.next).isInstanceOf(Slot.class);
        driver.engine.callUp(5);
        assertThat(task.next).isNotInstanceOf(Slot.class);
    }
}
