package dev.escapement.timer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineWheelTest {
    private final DeadlineWheel wheel = new DeadlineWheel();
    private final List<Long> expired = new ArrayList<>();

    private void record(long timerId, long deadline, long correlationId) {
        expired.add(correlationId);
    }

    @Test
    void timersExpireInOrderWithinTheLimit() {
        long moved = wheel.schedule(1, 1);
        wheel.schedule(5, 2);
        wheel.schedule(Long.MIN_VALUE, 3);
        wheel.schedule(6, 4);
        assertThat(wheel.move(moved, 5)).isTrue();
        assertThat(wheel.nextDeadline()).isEqualTo(Long.MIN_VALUE);
        assertThat(wheel.poll(5, this::record, 2)).isEqualTo(2);
        assertThat(wheel.poll(5, this::record, 2)).isEqualTo(1);
        assertThat(expired).containsExactly(3L, 2L, 1L);
        assertThat(wheel.size()).isEqualTo(1);
    }

    @Test
    void aStaleOrInventedIdTouchesNothing() {
        long stale = wheel.schedule(1, 1);
        assertThat(wheel.cancel(stale)).isTrue();
        assertThat(wheel.cancel(stale + (1L << 32))).isFalse();
        long fresh = wheel.schedule(1, 2);
        for (long id : new long[] {stale, DeadlineWheel.NO_TIMER, -1, Long.MAX_VALUE, fresh + 1}) {
            assertThat(wheel.cancel(id) || wheel.move(id, 9)).isFalse();
        }
        wheel.poll(1, (id, deadline, correlation) -> expired.addAll(List.of(id, deadline, correlation)), 9);
        assertThat(expired).containsExactly(fresh, 1L, 2L);
        assertThat(wheel.cancel(fresh)).isFalse();
    }

    @Property(seed = "13", tries = 30)
    void agreesWithASortedMap(@ForAll long seed) {
        Random random = new Random(seed);
        DeadlineWheel checked = new DeadlineWheel();
        // By deadline and then arrival, in one number.
        TreeMap<Long, Long> model = new TreeMap<>();
        for (long step = 0; step < 6_000; step++) {
            long deadline = step + random.nextInt(20_000);
            Long key = model.ceilingKey(deadline << 16);
            int choice = random.nextInt(8);
            if (choice < 3 || key == null) {
                model.put(deadline << 16 | step, checked.schedule(deadline, 0));
            } else if (choice < 5) {
                assertThat(checked.cancel(model.remove(key))).isTrue();
            } else if (choice < 7) {
                long id = model.remove(key);
                assertThat(checked.move(id, deadline)).isTrue();
                model.put(deadline << 16 | step, id);
            } else {
                checked.poll(
                        step,
                        (id, due, unused) ->
                                assertThat(id).isEqualTo(model.pollFirstEntry().getValue()),
                        99);
                assertThat(checked.nextDeadline())
                        .isEqualTo(model.isEmpty() ? Long.MAX_VALUE : model.firstKey() >> 16)
                        .isGreaterThan(step);
            }
        }
        assertThat(checked.size()).isEqualTo(model.size());
    }

    @Test
    void aHandlerThatThrowsLosesNoOtherTimer() {
        LongStream.range(0, 3).forEach(number -> wheel.schedule(0, number));
        assertThatThrownBy(() -> wheel.poll(0, (id, deadline, correlation) -> wheel.schedule(0, 9 / correlation), 9))
                .isInstanceOf(ArithmeticException.class);
        wheel.poll(0, this::record, 9);
        assertThat(expired).containsExactly(1L, 2L);
    }

    @Test
    void aSnapshotRestoresTheOrderOfExpiry() {
        Random random = new Random(8);
        for (int i = 0; i < 5_000; i++) {
            wheel.schedule(random.nextInt(300), i);
            if (i % 100 == 0) {
                wheel.poll(-1, this::record, 1);
            }
        }
        DeadlineWheel restored = new DeadlineWheel();
        wheel.forEach((id, deadline, correlation) -> restored.schedule(deadline, correlation));
        assertThatIllegalStateException()
                .isThrownBy(() -> wheel.forEach((id, deadline, correlation) -> wheel.cancel(id)));
        wheel.poll(300, this::record, 5_000);
        restored.poll(300, this::record, 5_000);
        assertThat(expired.subList(5_000, 10_000)).isEqualTo(expired.subList(0, 5_000));
    }

    @Test
    void aVisitorSeesTheOrderOfExpiryAndMayChangeNothing() {
        LongStream.of(3, 1, 2).forEach(deadline -> wheel.schedule(deadline, deadline));
        wheel.forEach(this::record);
        assertThat(expired).containsExactly(1L, 2L, 3L);
        List<Runnable> calls = List.of(
                () -> wheel.schedule(0, 0),
                () -> wheel.move(0, 0),
                () -> wheel.poll(0, this::record, 1),
                wheel::nextDeadline,
                () -> wheel.forEach(this::record));
        assertThat(calls)
                .allSatisfy(call -> assertThatIllegalStateException()
                        .isThrownBy(() -> wheel.forEach((id, deadline, correlation) -> call.run())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancellingOrMovingForEverTakesNodesInProportionToTheTimers(boolean moving) {
        long[] ids = LongStream.range(0, 1_000)
                .map(number -> wheel.schedule(number, number))
                .toArray();
        for (int i = 0; i < 100_000; i++) {
            if (moving) {
                wheel.move(ids[i % 1_000], 1_000 + i);
            } else {
                wheel.cancel(ids[i % 1_000]);
                ids[i % 1_000] = wheel.schedule(1_000 + i, i);
            }
        }
        int highestIndex = LongStream.range(0, 200)
                .mapToInt(number -> (int) wheel.schedule(0, 0))
                .max()
                .orElseThrow();
        assertThat(highestIndex).isLessThan(moving ? 2_900 : 1_900);
    }

    @Test
    void aLargeUnsortedWheelIsVisitedInOrderAndAnExpiredTimerIsOver() {
        long[] ids = LongStream.range(0, 300)
                .map(number -> wheel.schedule(number * 7 % 300, number * 7 % 300))
                .toArray();
        wheel.forEach(this::record);
        assertThat(expired).hasSize(300).isSorted();
        wheel.poll(0, this::record, 1);
        assertThat(wheel.move(ids[0], 5)).isFalse();
    }

    @Test
    void aReserveIsCheckedAndMakesItsNodesAtOnce() {
        assertThatThrownBy(() -> wheel.reserve(-1)).hasMessageContaining("was -1");
        assertThatThrownBy(() -> wheel.reserve((1 << 30) + 1)).hasMessageContaining("was 1073741825");
        wheel.reserve(0);
        wheel.reserve(1_000);
        assertThat((int) wheel.schedule(1, 1))
                .as("the newest node is taken first")
                .isBetween(2_500, 3_500);
    }
}
