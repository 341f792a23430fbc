package dev.escapement.lab;

import static java.util.concurrent.TimeUnit.HOURS;

import dev.escapement.peers.Chore;
import dev.escapement.peers.Contender;
import dev.escapement.peers.Contestant;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** The heap that a pending timer takes, and the CPU that a timer uses with one far task. */
public final class Footprint {
    private static final int TIMERS = 1_000_000;

    private Footprint() {}

    public static Table compare(List<Contestant> contestants, Consumer<String> progress) throws InterruptedException {
        Table table = new Table(List.of("Footprint", "bytes per timer", "idle CPU %"));
        for (Contestant contestant : contestants) {
            progress.accept(contestant.label());
            try {
                double[] figures = ChildJvm.figures(ChildJvm.LARGE, Footprint.class, List.of(contestant.name()));
                table.add(List.of(contestant.label(), Table.figure(figures[0]), Table.figure(figures[1])));
            } catch (IOException failure) {
                table.add(List.of(contestant.label(), contestant.obstacle().orElse("failed: " + failure.getMessage())));
            }
        }
        return table;
    }

    /** Takes the contestant. */
    public static void main(String[] arguments) throws InterruptedException {
        Contender timer = Contestant.valueOf(arguments[0]).start();
        timer.schedule(Chore.NOTHING, HOURS.toNanos(1));
        Usage unused = Usage.now();
        Thread.sleep(300);
        Usage before = Usage.now();
        Thread.sleep(1_000);
        Usage idle = Usage.now().since(before);

        long emptyBytes = usedBytes();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < TIMERS; i++) {
            timer.schedule(Chore.NOTHING, HOURS.toNanos(1) + random.nextLong(HOURS.toNanos(1)));
        }
        timer.settle();
        ChildJvm.answer((double) (usedBytes() - emptyBytes) / TIMERS, 100.0 * idle.cpuNs() / idle.wallNs());
    }

    private static long usedBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
