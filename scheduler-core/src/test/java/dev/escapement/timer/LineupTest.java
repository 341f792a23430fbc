package dev.escapement.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LineupTest {
    @Property(seed = "31", tries = 200)
    void callingUpNeverChangesTheOrder(@ForAll long seed) {
        Random random = new Random(seed);
        Wheel wheel = new Wheel();
        Lineup lineup = new Lineup(wheel);
        List<WheelEntry> model = new ArrayList<>();
        for (int step = 0; step < 200; step++) {
            long time = random.nextInt(8);
            WheelEntry due = model.isEmpty() || model.get(0).deadline > time ? null : model.get(0);
            switch (random.nextInt(5)) {
                case 0, 1 -> {
                    WheelEntry entry = new WheelEntry();
                    entry.deadline = time;
                    lineup.add(entry);
                    model.add(entry);
                    model.sort(Comparator.comparingLong(each -> each.deadline));
                }
                case 2 -> assertThat(lineup.callUp(time)).isSameAs(due);
                case 3 -> {
                    assertThat(lineup.firstDue(time)).isSameAs(due);
                    if (due != null) {
                        wheel.remove(model.remove(0));
                    }
                }
                default -> {
                    if (!model.isEmpty()) {
                        wheel.remove(model.remove(random.nextInt(model.size())));
                    }
                }
            }
            List<WheelEntry> visited = new ArrayList<>();
            lineup.forEach(visited::add);
            visited.sort(Comparator.comparingLong(each -> each.deadline));
            assertThat(visited).isEqualTo(model);
            assertThat(lineup.earliestBound()).isBetween(0L, model.isEmpty() ? Long.MAX_VALUE : model.get(0).deadline);
        }
    }

    @Test
    void theEntryOnDeckHasLeftTheWheel() {
        Wheel wheel = new Wheel();
        Lineup lineup = new Lineup(wheel);
        WheelEntry entry = new WheelEntry();
        entry.deadline = 7;
        lineup.add(entry);
        lineup.callUp(7);
        assertThat(WheelInvariants.check(wheel)).isZero();
        assertThat(lineup.earliestBound()).isEqualTo(7);
    }
}
