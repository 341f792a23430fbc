package dev.escapement.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WheelTest {
    private final Wheel wheel = new Wheel();

    /** The model: sorted by deadline, ties in order of arrival. */
    private final List<WheelEntry> model = new ArrayList<>();

    @Provide
    Arbitrary<Long> origins() {
        return Arbitraries.oneOf(
                Arbitraries.of(Long.MIN_VALUE, -100_000L, -1L, 0L, Long.MAX_VALUE - 100_000),
                Arbitraries.integers().between(1, 62).map(power -> (1L << power) - 1_000));
    }

    @Property(seed = "20", tries = 150)
    void agreesWithASortedList(
            @ForAll("origins") long origin,
            @ForAll @IntRange(min = 1, max = 62) int spreadBits,
            @ForAll @IntRange(min = 0, max = 400) int crowd,
            @ForAll long seed) {
        new WheelTest().exercise(origin, spreadBits, crowd, new Random(seed));
    }

    private void exercise(long origin, int spreadBits, int crowd, Random random) {
        long now = origin;
        for (int step = -crowd; step < 500; step++) {
            switch (step < 0 ? 0 : random.nextInt(10)) {
                case 0, 1, 2, 3, 4 -> add(pick(now, spreadBits, random));
                case 5, 6 -> removeAny(random);
                case 7, 8 -> wheel.sortStep();
                default -> {
                    now = plus(now, random.nextLong(1L << spreadBits) / 64);
                    pollWithReentry(now, spreadBits, random);
                }
            }
            assertThat(WheelInvariants.check(wheel)).isEqualTo(model.size());
            assertThat(wheel.unsortedBound()).isEqualTo(WheelInvariants.lowestUnsortedFloor(wheel.root));
            assertThat(wheel.earliestBound())
                    .isLessThanOrEqualTo(model.isEmpty() ? Long.MAX_VALUE : model.get(0).deadline);
        }
        List<WheelEntry> visited = new ArrayList<>();
        wheel.forEach(visited::add);
        visited.sort(Comparator.comparingLong(entry -> entry.deadline));
        assertThat(visited).isEqualTo(model);
        drainInOrder();
    }

    private long pick(long now, int spreadBits, Random random) {
        if (!model.isEmpty() && random.nextInt(4) == 0) {
            return model.get(random.nextInt(model.size())).deadline;
        }
        return plus(now, random.nextLong(1L << (random.nextInt(8) == 0 ? random.nextInt(63) : spreadBits)));
    }

    private static long plus(long time, long delay) {
        return time + delay < time ? Long.MAX_VALUE : time + delay;
    }

    private void pollWithReentry(long now, int spreadBits, Random random) {
        while (takeDue(now)) {
            switch (random.nextInt(6)) {
                case 0 -> add(now);
                case 1 -> add(pick(now, spreadBits, random));
                case 2 -> removeAny(random);
                default -> {}
            }
        }
    }

    private boolean takeDue(long now) {
        WheelEntry expected = model.isEmpty() || model.get(0).deadline > now ? null : model.remove(0);
        assertThat(wheel.firstDue(now)).isSameAs(expected);
        if (expected == null) {
            assertThat(now == Long.MAX_VALUE || wheel.earliestBound() > now)
                    .as("no need to poll again")
                    .isTrue();
            return false;
        }
        wheel.remove(expected);
        return true;
    }

    private void add(long deadline) {
        WheelEntry entry = new WheelEntry();
        entry.deadline = deadline;
        int index = model.size();
        while (index > 0 && model.get(index - 1).deadline > deadline) {
            index--;
        }
        model.add(index, entry);
        wheel.add(entry);
    }

    private void removeAny(Random random) {
        if (!model.isEmpty()) {
            wheel.remove(model.remove(random.nextInt(model.size())));
        }
    }

    private void drainInOrder() {
        while (!model.isEmpty()) {
            long next = model.get(0).deadline;
            assertThat(next == Long.MIN_VALUE || !takeDue(next - 1)).isTrue();
            assertThat(takeDue(next)).isTrue();
        }
        assertThat(WheelInvariants.check(wheel)).isZero();
    }

    @Test
    void deadlinesAroundEveryPowerOfTwoAreExactAndInOrder() {
        List<Long> deadlines = new ArrayList<>();
        for (int power = 0; power < Long.SIZE; power++) {
            for (long offset = -1; offset <= 1; offset++) {
                deadlines.addAll(List.of((1L << power) + offset, -(1L << power) + offset));
            }
        }
        Collections.shuffle(deadlines, new Random(3));
        deadlines.forEach(this::add);
        drainInOrder();
    }

    @Test
    void aReservedWheelSortsAndEmptiesWithoutAllocating() {
        WheelEntry[] entries = new Random(7)
                .longs(3_000, 0, 1L << 30)
                .mapToObj(deadline -> {
                    WheelEntry entry = new WheelEntry();
                    entry.deadline = deadline;
                    return entry;
                })
                .toArray(WheelEntry[]::new);
        fillAndEmpty(new Wheel(), entries);
        wheel.reserveFor(entries.length);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long beforeBytes = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < 40; round++) {
            fillAndEmpty(wheel, entries);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - beforeBytes).isLessThan(1_000);
    }

    private static void fillAndEmpty(Wheel wheel, WheelEntry[] entries) {
        for (WheelEntry entry : entries) {
            wheel.add(entry);
        }
        for (int i = 0; i < entries.length; i++) {
            wheel.remove(wheel.firstDue(Long.MAX_VALUE));
        }
    }

    @Test
    void aBystanderAheadOfACrowdNeedsNoSorting() {
        for (int i = 0; i < 10_000; i++) {
            add(1_000_000);
        }
        add(999_999);
        assertThat(wheel.unsortedBound()).isEqualTo(Long.MAX_VALUE);
        assertThat(wheel.earliestBound()).isEqualTo(999_999);
    }

    @Test
    void sortingAheadOfTimeFinishesInWorkProportionalToTheEntries() {
        Random random = new Random(5);
        for (int i = 0; i < 5_000; i++) {
            add(random.nextInt(1_000_000_000));
        }
        assertThat(wheel.unsortedBound()).isEqualTo(model.get(0).deadline);
        for (int steps = 0; steps < 2_500; steps++) {
            wheel.sortStep();
        }
        assertThat(wheel.unsortedBound()).isEqualTo(Long.MAX_VALUE);
        drainInOrder();
    }

    @Test
    void insertionsAloneGrowTheWheelAsFarAsTheyNeed() {
        for (long deadline = 40_000; deadline > 0; deadline--) {
            WheelEntry entry = new WheelEntry();
            entry.deadline = deadline;
            wheel.add(entry);
        }
        assertThat(WheelInvariants.check(wheel)).isEqualTo(40_000);
    }
}
