package dev.escapement.lab;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.escapement.peers.Chore;
import dev.escapement.peers.Contender;
import dev.escapement.peers.Contestant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One contestant under one load: the main class of a JVM of its own. Arrivals follow a timetable whatever the timer
 * does, so a stall cannot hide samples.
 */
public final class Trial {
    /** In place of a contestant: a bare spin on the same deadlines, which is the best that the machine allows. */
    static final String FLOOR = "FLOOR";

    private static final int WARM_UP_ROUNDS = 15;
    private static final int WARM_UP_SIZE = 2_000;
    private static final long FIRST_DELAY_NS = 200_000_000;

    private final Load load;
    private @Nullable Usage before;

    private Trial(Load load) {
        this.load = load;
    }

    /** Takes the contestant, the load's arguments and the file to write. */
    public static void main(String[] arguments) throws Exception {
        Trial trial = new Trial(Load.parse(List.of(arguments).subList(1, 5)));
        try {
            long[] latenessNs =
                    arguments[0].equals(FLOOR) ? trial.floor() : trial.run(Contestant.valueOf(arguments[0]));
            Lateness.write(
                    Path.of(arguments[5]),
                    latenessNs,
                    trial.before == null ? Usage.NONE : Usage.now().since(trial.before));
        } catch (Throwable failure) {
            System.err.println(failure);
            System.exit(1);
        }
        // The timer is left running until its threads' CPU time has been read.
        System.exit(0);
    }

    private long[] run(Contestant contestant) throws Exception {
        if (load.scenario() == Scenario.FIRST_MARKET) {
            return new long[] {FluentLateness.ofFirstMarketRun(contestant.startExecutor())};
        }
        if (load.scenario() == Scenario.FLUENT) {
            ScheduledExecutorService executor = contestant.startExecutor();
            FluentLateness.warmUp(executor);
            beginMeasuring();
            return FluentLateness.measure(
                    executor, Duration.ofNanos(Math.max(1, 1_000_000 / load.ratePerSecond()) * 1_000L), load.samples());
        }
        Contender timer = contestant.start();
        if (load.scenario() == Scenario.FIRST) {
            Probes probe = new Probes(1);
            probe.scheduleAfter(timer, 0, FIRST_DELAY_NS);
            return probe.awaitLatenessNs();
        }
        warmUp(timer);
        if (load.scenario() == Scenario.BYSTANDER) {
            return bystanders(timer);
        }
        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < load.background(); i++) {
            timer.schedule(Chore.NOTHING, random.nextLong(HOURS.toNanos(1), HOURS.toNanos(2)));
        }
        timer.settle();
        if (load.scenario() == Scenario.CROWD) {
            crowd(timer, new Probes(Math.min(load.samples(), 200_000)), Math.min(load.samples(), 200_000));
            Probes probes = new Probes(load.samples());
            beginMeasuring();
            return crowd(timer, probes, load.samples());
        }
        Timetable timetable = Timetable.of(load.scenario(), load.samples(), load.ratePerSecond());
        Probes probes = new Probes(load.samples());
        beginMeasuring();
        return follow(timetable, timer, probes);
    }

    private static void warmUp(Contender timer) throws InterruptedException {
        Timetable dense = Timetable.of(Scenario.POISSON, WARM_UP_SIZE, 50_000);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            follow(dense, timer, new Probes(WARM_UP_SIZE));
        }
        // Sparse timers take other branches than dense ones, and those need compiling too.
        follow(Timetable.of(Scenario.STEADY, 15_000, 8_000), timer, new Probes(15_000));
        follow(Timetable.of(Scenario.STEADY, 500, 500), timer, new Probes(500));
    }

    private void beginMeasuring() {
        System.gc();
        before = Usage.now();
    }

    private static long[] follow(Timetable timetable, Contender timer, Probes probes) throws InterruptedException {
        long startNanoTime = System.nanoTime();
        for (int i = 0; i < timetable.entries().size(); i++) {
            Timetable.Entry entry = timetable.entries().get(i);
            sleepUntil(startNanoTime + entry.arrivalNs());
            probes.scheduleAfter(timer, i, entry.delayNs());
        }
        return probes.awaitLatenessNs();
    }

    /** Long enough for the slowest contestant to take them all in. */
    private static long leadNs(int count) {
        return 200_000_000 + 2_000L * count;
    }

    private static long[] crowd(Contender timer, Probes probes, int count) throws InterruptedException {
        SplittableRandom random = new SplittableRandom(3);
        long startNanoTime = System.nanoTime() + leadNs(count);
        for (int i = 0; i < count; i++) {
            probes.scheduleAt(timer, i, startNanoTime + random.nextLong(Math.min(1_000_000_000, 1_000L * count)));
        }
        return probes.awaitLatenessNs();
    }

    private long[] bystanders(Contender timer) throws InterruptedException {
        long[] latenessNs = new long[load.samples()];
        beginMeasuring();
        for (int round = 0; round < latenessNs.length; round++) {
            // The last of them is the bystander. It arrives last, which is the hardest case.
            Probes probes = new Probes(load.background() + 1);
            long crowdNanoTime = System.nanoTime() + leadNs(load.background());
            for (int i = 0; i <= load.background(); i++) {
                probes.scheduleAt(timer, i, crowdNanoTime - (i == load.background() ? 1_000 : 0));
            }
            latenessNs[round] = probes.awaitLatenessNs()[load.background()];
        }
        return latenessNs;
    }

    private long[] floor() throws Exception {
        Timetable timetable = Timetable.of(load.scenario(), load.samples(), load.ratePerSecond());
        long[] dueNs = timetable.entries().stream()
                .mapToLong(entry -> entry.arrivalNs() + entry.delayNs())
                .sorted()
                .toArray();
        for (int i = 0; i < 50_000; i++) {
            overshootNs(System.nanoTime() + 2_000);
        }
        long[] latenessNs = new long[dueNs.length];
        beginMeasuring();
        long startNanoTime = System.nanoTime() + 10_000_000;
        CountDownLatch done = new CountDownLatch(1);
        new Thread(() -> {
                    Arrays.setAll(latenessNs, index -> overshootNs(startNanoTime + dueNs[index]));
                    done.countDown();
                    // Stays alive until its CPU time has been read.
                    sleepUntil(System.nanoTime() + MINUTES.toNanos(1));
                })
                .start();
        timetable.entries().forEach(entry -> sleepUntil(startNanoTime + entry.arrivalNs()));
        done.await();
        return latenessNs;
    }

    private static long overshootNs(long dueNanoTime) {
        while (System.nanoTime() - dueNanoTime < 0) {
            Thread.onSpinWait();
        }
        return System.nanoTime() - dueNanoTime;
    }

    /** Parks, so that the load leaves the contestant a core. */
    private static void sleepUntil(long nanoTime) {
        for (long leftNs = nanoTime - System.nanoTime(); leftNs > 0; leftNs = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(leftNs);
        }
    }
}
