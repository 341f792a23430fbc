package dev.escapement.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.calendar.Calendars;
import dev.escapement.calendar.LiveExchangeCalendar;
import dev.escapement.testing.CapturedLog;
import dev.escapement.timer.PolledTimer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The quick way that a timer with one thread takes through the runs of an instant. */
class BatchTest {
    private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");

    private final Replay replay = new Replay("2026-01-05T08:00:00Z");

    @Test
    void aPunctualRunHasItsNumberItsStartAndItsOutcome() {
        List<String> heard = new ArrayList<>();
        Iterator<String> inputs = List.of("1", "x", "", "4").iterator();
        ScheduleHandle<Integer> handle = replay.scheduler
                .schedule(() -> Optional.of(inputs.next())
                        .filter(text -> !text.isEmpty())
                        .map(Integer::valueOf)
                        .orElse(null))
                .at(LocalTime.NOON)
                .withExecutionListener(new ExecutionListener() {
                    @Override
                    public void onStart(Run run) {
                        heard.add(run.number() + " " + run.startTime());
                    }
                })
                .start();
        replay.stepTo("2026-01-05T12:00:07Z");
        assertThat(handle.lastResult()).contains(1);
        replay.timer.advanceBy(ofDays(2));
        assertThat(handle.lastResult()).isEmpty();
        assertThat(handle.lastFailure()).isEmpty();
        assertThat(heard).containsExactly("1 2026-01-05T12:00:07Z", "2 2026-01-06T12:00:00Z", "3 2026-01-07T12:00:00Z");
    }

    @Test
    void aResultIsForgottenWhenTheNextRunHasNone() {
        Iterator<String> results = Arrays.asList("one", null).iterator();
        ScheduleHandle<String> handle =
                replay.scheduler.schedule(results::next).at(LocalTime.NOON).start();
        replay.timer.advanceBy(ofHours(29));
        assertThat(handle.runCount()).isEqualTo(2);
        assertThat(handle.lastResult()).isEmpty();
    }

    @Test
    void aFailureThatNobodyListensForIsLoggedWithItsRun() {
        try (CapturedLog log = new CapturedLog()) {
            replay.scheduler
                    .schedule(() -> Integer.valueOf("x"))
                    .named("nav")
                    .at(LocalTime.NOON)
                    .start();
            replay.timer.advanceBy(ofHours(29));
            assertThat(log.text()).contains("Run 2 of nav, due 2026-01-06T12:00:00Z failed");
        }
    }

    @Test
    void aRunOfALaterInstantIsNotPartOfTheBatch() {
        replay.schedule().at(NOON).start();
        replay.schedule().at(NOON.plusNanos(1)).start();
        replay.schedule().at(NOON.plusSeconds(1).plusNanos(1)).start();
        replay.timer.advanceBy(ofDays(1));
        assertThat(replay.started())
                .containsExactly(NOON, NOON.plusNanos(1), NOON.plusSeconds(1).plusNanos(1));
    }

    @Test
    void successorsArePlannedOnlyAfterTheLastRunOfTheInstant() {
        List<String> events = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            replay.scheduler
                    .schedule(() -> events.add("run"))
                    .at(LocalTime.NOON)
                    .on(DateRule.of("any day", date -> events.add("plan")))
                    .start()
                    .completion();
        }
        events.clear();
        replay.timer.advanceTo(NOON);
        assertThat(events).containsExactly("run", "run", "plan", "plan");
    }

    @Test
    void aReplayWithNothingElseToDoSetsNoWakeUpBetweenRuns() {
        replay.schedule().at(LocalTime.NOON).start();
        replay.timer.advanceBy(ofDays(100));
        assertThat(replay.runs).hasSize(100);
        assertThat(replay.timer.stats().fired()).isOne();
    }

    @Test
    void aRunThatIsFurtherAheadThanOneWaitStillWaits() {
        Instant far = Instant.parse("2226-01-01T00:00:00Z");
        replay.schedule().at(NOON).start();
        replay.schedule().at(far).start();
        replay.timer.advanceTo(far);
        assertThat(replay.started()).containsExactly(NOON, far);
    }

    @Test
    void planningThatTakesLongLetsOtherTimersIn() {
        AtomicInteger plans = new AtomicInteger();
        DateRule slow = DateRule.of("any day", date -> {
            replay.timer.stepWallClock(
                    Duration.ofNanos(plans.incrementAndGet() > 0 && date.getDayOfMonth() == 6 ? 10_000 : 0));
            return true;
        });
        IntStream.range(0, 300)
                .forEach(index -> replay.schedule().at(LocalTime.NOON).on(slow).start());
        List<Integer> seen = new ArrayList<>();
        replay.scheduler
                .schedule(() -> replay.timer.execute(() -> seen.add(plans.get())))
                .at(NOON)
                .priority(1)
                .start();
        plans.set(0);
        replay.timer.advanceBy(ofHours(5));
        assertThat(seen).singleElement().matches(planned -> planned > 100 && planned < 300);
        assertThat(plans).hasValue(300);
    }

    @Test
    void onTheSystemClockASlowTaskEndsTheSliceAndNoRunIsDatedAhead() {
        PolledTimer timer = new PolledTimer();
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
        Instant due = Instant.now().minusSeconds(60);
        List<Instant> times = new ArrayList<>(List.of(Instant.now()));
        for (int i = 0; i < 200; i++) {
            int index = i;
            scheduler
                    .scheduleWithRun(run -> {
                        times.add(run.startTime());
                        if (index == 100) {
                            Thread.sleep(5);
                        }
                    })
                    .at(due)
                    .start();
        }
        while (times.size() < 102) {
            timer.poll(1);
        }
        Instant after = Instant.now();
        assertThat(times).hasSize(102).allMatch(time -> !time.isBefore(times.get(0)) && !time.isAfter(after));
    }

    @Test
    void aChangeThatMovesARunLeavesNoWakeUpForItsOldTime() {
        LiveExchangeCalendar market = LiveExchangeCalendar.of(Calendars.exchange("XNYS"));
        ScheduleHandle<Void> handle = replay.schedule().atOpen(market).start();
        market.addHoliday(LocalDate.of(2026, 1, 5), "closed");
        replay.timer.advanceBy(ofHours(20));
        assertThat(replay.timer.stats().fired()).isZero();
        assertThat(handle.nextRun()).contains(Instant.parse("2026-01-06T14:30:00Z"));
    }

    @Test
    void aScheduleThatHasRunItsCountHasNoNextRunEvenBeforeItIsPlanned() {
        ScheduleHandle<Void> counted =
                replay.schedule().repeat(ofHours(4), 1).aligned().start();
        ScheduleHandle<Optional<Instant>> asking =
                replay.scheduler.schedule(counted::nextRun).at(NOON).start();
        replay.timer.advanceTo(NOON);
        assertThat(asking.lastResult()).contains(Optional.empty());
    }

    @Test
    void aPauseAtTheHandOffSkipsOnlyTheRunThatWasDueThen() {
        Queue<Runnable> pool = new ArrayDeque<>();
        ScheduleHandle<Void> handle = replay.schedule()
                .repeatIndefinitely(ofHours(1))
                .aligned()
                .withExecutor(pool::add)
                .start();
        handle.pause();
        replay.timer.advanceBy(ofHours(1));
        handle.resume();
        replay.timer.advanceBy(ofHours(1));
        pool.remove().run();
        assertThat(replay.scheduled()).containsExactly(Instant.parse("2026-01-05T10:00:00Z"));
    }
}
