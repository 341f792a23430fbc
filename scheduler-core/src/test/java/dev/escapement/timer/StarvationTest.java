package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** A timer that is always due must let the others through. Each run takes ten nanoseconds of a test's clock. */
class StarvationTest {
    private long now;
    private final PolledTimer timer = PolledTimer.builder().clock(() -> now).build();
    private final AtomicLong otherRanAt = new AtomicLong(-1);
    private Alarm alarm;

    private void assertThatAnotherTimerRunsOnTime() {
        timer.scheduleAt(() -> otherRanAt.set(now), 500);
        for (int polls = 0; polls < 100; polls++) {
            assertThat(timer.poll(1)).isOne();
        }
        assertThat(otherRanAt).hasValueBetween(500, 530);
    }

    @Test
    void anAlarmThatSetsItselfForTheSamePastDeadline() {
        alarm = timer.newAlarm(() -> {
            now += 10;
            alarm.setAt(0);
        });
        alarm.setAt(0);
        assertThatAnotherTimerRunsOnTime();
        assertThat(alarm).asString().startsWith("Alarm[set: ");
    }

    @Test
    void twoAlarmsThatSetEachOtherForThePast() {
        Alarm second = timer.newAlarm(() -> alarm.setAt(0));
        alarm = timer.newAlarm(() -> {
            now += 20;
            second.setAt(0);
        });
        alarm.setAt(0);
        assertThatAnotherTimerRunsOnTime();
    }

    @Test
    void aTaskThatSchedulesItselfForThePast() {
        timer.execute(new Runnable() {
            @Override
            public void run() {
                now += 10;
                timer.scheduleAt(this, 0);
            }
        });
        assertThatAnotherTimerRunsOnTime();
    }

    @Test
    void aTaskThatMakesANewAlarmForThePastEachTime() {
        timer.execute(new Runnable() {
            @Override
            public void run() {
                now += 10;
                timer.newAlarm(this).setAt(0);
            }
        });
        assertThatAnotherTimerRunsOnTime();
    }

    @Test
    void aFixedRateTaskThatFitsItsPeriodCatchesUpInEachPoll() {
        AtomicLong runs = new AtomicLong();
        timer.scheduleAtFixedRate(
                () -> {
                    now += 10;
                    runs.incrementAndGet();
                },
                30,
                30,
                NANOSECONDS);
        for (int polls = 1; polls <= 100; polls++) {
            now = polls * 600L;
            timer.poll(1_000);
        }
        assertThat(runs).hasValue(2_000);
    }

    @Test
    void aFixedRateTaskThatTakesLongerThanItsPeriod() {
        timer.scheduleAtFixedRate(() -> now += 10, 0, 1, NANOSECONDS);
        assertThatAnotherTimerRunsOnTime();
    }
}
