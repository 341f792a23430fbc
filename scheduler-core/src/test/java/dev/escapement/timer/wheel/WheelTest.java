package dev.escapement.timer.wheel;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WheelTest {
    private final Wheel wheel = new Wheel();

    /** The model: sorted by deadline, ties in order of arrival. */
    private final List<Item> model = new ArrayList<>();

    private static final class Item extends WheelEntry {
        final long deadline;
        boolean stale;

        Item(long deadline) {
            this.deadline = deadline;
        }

        @Override
        public boolean isStale() {
            return stale;
        }
    }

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
            @ForAll @IntRange(min = 0, max = 1_200) int crowd,
            @ForAll long seed) {
        new WheelTest().exercise(origin, spreadBits, crowd, new Random(seed));
    }

    private void exercise(long origin, int spreadBits, int crowd, Random random) {
        long now = origin;
        for (int step = -crowd; step < 500; step++) {
            switch (step < 0 ? 0 : random.nextInt(12)) {
                case 0, 1, 2, 3, 4 -> add(pick(now, spreadBits, random));
                case 5, 6 -> removeAny(random);
                case 7, 8 -> wheel.sortStep();
                case 9 -> wheel.sweepStep();
                case 10 -> assertThat(wheel.isAllStale()).isEqualTo(model.isEmpty());
                default -> {
                    now = plus(now, random.nextLong(1L << spreadBits) / 64);
                    pollWithReentry(now, spreadBits, random);
                }
            }
            if (step < -1) {
                continue;
            }
            assertThat(wheel.size()).isEqualTo(WheelInvariants.check(wheel)).isGreaterThanOrEqualTo(model.size());
            assertThat(wheel.unsortedBound()).isEqualTo(WheelInvariants.lowestUnsortedFloor(wheel.root));
            assertThat(wheel.earliestBound())
                    .isLessThanOrEqualTo(model.isEmpty() ? Long.MAX_VALUE : model.get(0).deadline);
        }
        List<Item> visited = new ArrayList<>();
        wheel.forEach((deadline, entry) -> visited.add((Item) entry));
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

    private static WheelEntry firstDue(Wheel wheel, long now) {
        while (wheel.size() > 0 && wheel.earliestBound() <= now) {
            WheelEntry first = wheel.first();
            if (first == null) {
                if (!wheel.sortFront(now)) {
                    throw new AssertionError("There is no first entry, and nothing to sort");
                }
            } else if (first.isStale()) {
                wheel.dropStaleFirst();
            } else {
                return first;
            }
        }
        return null;
    }

    private boolean takeDue(long now) {
        Item expected = model.isEmpty() || model.get(0).deadline > now ? null : model.get(0);
        assertThat(firstDue(wheel, now)).isSameAs(expected);
        if (expected == null) {
            assertThat(wheel.sortFront(now)).isFalse();
            return false;
        }
        checkCopy(now);
        model.remove(0);
        wheel.removeFirst();
        return true;
    }

    private void checkCopy(long limit) {
        long[] deadlines = new long[4];
        WheelEntry[] entries = new WheelEntry[4];
        int count = wheel.copyFirst(limit, deadlines, entries);
        assertThat(count).isPositive();
        int live = 0;
        for (int i = 0; i < count; i++) {
            Item item = (Item) entries[i];
            if (deadlines[i] != item.deadline || deadlines[i] > limit || (!item.stale && item != model.get(live++))) {
                throw new AssertionError("The copy differs from the model at " + i);
            }
        }
    }

    private void add(long deadline) {
        Item entry = new Item(deadline);
        int index = model.size();
        while (index > 0 && model.get(index - 1).deadline > deadline) {
            index--;
        }
        model.add(index, entry);
        wheel.add(deadline, entry);
    }

    private void removeAny(Random random) {
        if (!model.isEmpty()) {
            model.remove(random.nextInt(model.size())).stale = true;
        }
    }

    private void drainInOrder() {
        while (!model.isEmpty()) {
            long next = model.get(0).deadline;
            assertThat(next == Long.MIN_VALUE || !takeDue(next - 1)).isTrue();
            assertThat(takeDue(next)).isTrue();
        }
        assertThat(wheel.isAllStale()).isTrue();
        assertThat(WheelInvariants.check(wheel)).isZero();
        assertThat(wheel.stepsInFullSweep()).isZero();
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
        Item[] entries =
                new Random(7).longs(3_000, 0, 1L << 30).mapToObj(Item::new).toArray(Item[]::new);
        fillAndEmpty(new Wheel(), entries);
        wheel.reserveFor(entries.length);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long beforeBytes = threads.getCurrentThreadAllocatedBytes();
        for (int round = 0; round < 40; round++) {
            fillAndEmpty(wheel, entries);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - beforeBytes).isLessThan(1_000);
    }

    private static void fillAndEmpty(Wheel wheel, Item[] entries) {
        for (Item entry : entries) {
            wheel.add(entry.deadline, entry);
        }
        while (firstDue(wheel, Long.MAX_VALUE) != null) {
            wheel.removeFirst();
        }
    }

    @Test
    void aFullSweepDropsEveryStaleEntryAndJoinsTheChunksThatItThins() {
        for (int i = 0; i < 100 * Chunk.CAPACITY; i++) {
            add(i);
        }
        model.forEach(item -> item.stale = item.deadline % 4 != 0);
        model.removeIf(Item::isStale);
        int dropped = 0;
        for (long steps = wheel.stepsInFullSweep(); steps > 0; steps--) {
            dropped += wheel.sweepStep();
        }
        assertThat(dropped).isEqualTo(75 * Chunk.CAPACITY);
        assertThat(wheel.stepsInFullSweep()).isEqualTo(25);
        assertThat(WheelInvariants.check(wheel)).isEqualTo(model.size());
        drainInOrder();
    }

    @Test
    void aTicketStandsForItsOwnerUntilRevokedAndIsThenUsedAgain() {
        TicketPool tickets = new TicketPool();
        Item owner = new Item(5);
        Ticket ticket = tickets.issue(owner);
        wheel.add(5, ticket);
        ticket.revoke(new Item(5));
        assertThat(wheel.first()).isSameAs(owner);
        assertThat(tickets.validCount()).isOne();
        ticket.revoke(owner);
        assertThat(wheel.sweepStep()).isOne();
        assertThat(tickets.validCount()).isZero();

        assertThat(tickets.issue(owner)).isSameAs(ticket);
        wheel.add(5, ticket);
        wheel.removeFirst();
        assertThat(tickets.validCount()).isZero();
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
        assertThat(wheel.unsortedBound()).isLessThan(1_000_000_000);
        for (int steps = 0; steps < 500; steps++) {
            wheel.sortStep();
        }
        assertThat(wheel.unsortedBound()).isEqualTo(Long.MAX_VALUE);
        drainInOrder();
    }

    @Test
    void insertionsAloneGrowTheWheelAsFarAsTheyNeed() {
        for (long deadline = 40_000; deadline > 0; deadline--) {
            wheel.add(deadline, new Item(deadline));
        }
        assertThat(WheelInvariants.check(wheel)).isEqualTo(40_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {Chunk.CAPACITY * 2, 20_000})
    void onlyALargeWheelGivesAYoungEntryANewArray(int count) {
        for (int i = 0; i < count; i++) {
            add(i);
        }
        Chunk used = wheel.root.first;
        Object array = used.entries;
        model.subList(0, Chunk.CAPACITY).forEach(item -> item.stale = true);
        wheel.dropStaleFirst();
        wheel.expectYoungEntry();
        assertThat(used.entries != array).isEqualTo(count == 20_000);
    }
}
