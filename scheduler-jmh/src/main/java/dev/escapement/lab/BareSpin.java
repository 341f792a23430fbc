package dev.escapement.lab;

import static java.util.concurrent.TimeUnit.MINUTES;

/** A thread that knows every deadline beforehand, spins to each and calls its task: the best that the machine allows. */
final class BareSpin {
    private static final int WARM_UP_CALLS = 50_000;

    /** A pause costs about as much as reading the clock, so the last stretch goes without. */
    private static final long UNPAUSED_NS = 1_000;

    private BareSpin() {}

    static void warmUp() {
        Probes probes = new Probes(WARM_UP_CALLS);
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            long dueNanoTime = System.nanoTime() + 2 * UNPAUSED_NS;
            callAt(probes.dueAt(i, dueNanoTime), dueNanoTime);
        }
    }

    /** The caller wakes at each arrival meanwhile, as it does beside a contestant. */
    static long[] follow(Timetable timetable, Probes probes) throws InterruptedException {
        long[] dueNs = timetable.entries().stream()
                .mapToLong(entry -> entry.arrivalNs() + entry.delayNs())
                .sorted()
                .toArray();
        long startNanoTime = System.nanoTime() + 10_000_000;
        new Thread(() -> {
                    for (int i = 0; i < dueNs.length; i++) {
                        callAt(probes.dueAt(i, startNanoTime + dueNs[i]), startNanoTime + dueNs[i]);
                    }
                    // Stays alive until its CPU time has been read.
                    Timetable.sleepUntil(System.nanoTime() + MINUTES.toNanos(1));
                })
                .start();
        timetable.entries().forEach(entry -> Timetable.sleepUntil(startNanoTime + entry.arrivalNs()));
        return probes.awaitLatenessNs();
    }

    private static void callAt(Runnable task, long dueNanoTime) {
        while (dueNanoTime - System.nanoTime() > UNPAUSED_NS) {
            Thread.onSpinWait();
        }
        while (dueNanoTime - System.nanoTime() > 0) {
            // Spins.
        }
        task.run();
    }
}
