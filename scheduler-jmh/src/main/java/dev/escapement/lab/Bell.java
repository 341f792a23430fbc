package dev.escapement.lab;

import dev.escapement.calendar.ExchangeCalendar;
import dev.escapement.calendar.TradingHours;
import dev.escapement.peers.BenchmarkTask;
import dev.escapement.peers.Contestant;
import dev.escapement.peers.TimerAdapter;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/**
 * Tasks that are all due at one wall-clock instant, three seconds ahead, in a JVM that has run none. On Escapement each
 * is a schedule at a market's close; any other contestant is given plain tasks, which is less work.
 */
final class Bell {
    private static final Duration LEAD = Duration.ofSeconds(3);

    private final Probe[] probes;

    /** It counts down no latch: interpreted, that would take longer than a timer's own work for a task. */
    private static final class Probe extends BenchmarkTask {
        volatile long firedNanoTime;

        @Override
        public void run() {
            firedNanoTime = System.nanoTime();
        }
    }

    Bell(int count) {
        probes = new Probe[count];
        Arrays.setAll(probes, index -> new Probe());
    }

    long[] latenessNs(Contestant contestant) throws InterruptedException {
        Instant due =
                contestant.isEscapement() ? startSchedules(contestant.startExecutor()) : startTasks(contestant.start());
        Thread.sleep(Math.max(0, ChronoUnit.MILLIS.between(Instant.now(), due)) + 200);
        for (Probe probe : probes) {
            while (probe.firedNanoTime == 0) {
                if (Instant.now().isAfter(due.plusSeconds(120))) {
                    throw new IllegalStateException("A task had not run after two minutes");
                }
                Thread.sleep(200);
            }
        }
        long dueNanoTime = latestNanoTimeOf(due);
        return Stream.of(probes)
                .mapToLong(probe -> probe.firedNanoTime - dueNanoTime)
                .toArray();
    }

    /** The closest of many tries, each of which errs on the late side, so that no early task can pass for punctual. */
    private static long latestNanoTimeOf(Instant instant) {
        long baseNanoTime = System.nanoTime();
        long leastNs = Long.MAX_VALUE;
        for (int i = 0; i < 10_000; i++) {
            Instant now = Instant.now();
            leastNs = Math.min(leastNs, System.nanoTime() - baseNanoTime + ChronoUnit.NANOS.between(now, instant));
        }
        return baseNanoTime + leastNs;
    }

    private Instant startSchedules(ScheduledExecutorService executor) {
        Scheduler scheduler = new ScheduledExecutorServiceScheduler(executor);
        Instant close = due();
        ZonedDateTime local = close.atZone(FluentLateness.zoneNearNoon());
        ExchangeCalendar market =
                FluentLateness.market(local, TradingHours.of(LocalTime.of(1, 0), local.toLocalTime()));
        for (Probe probe : probes) {
            scheduler.schedule(probe).atClose(market).start();
        }
        return close;
    }

    private Instant startTasks(TimerAdapter timer) {
        Instant due = due();
        // So that linking these calls, between the two clocks' readings, is not counted as the first task's lateness.
        timer.schedule(BenchmarkTask.NOTHING, ChronoUnit.NANOS.between(Instant.now(), due.plusSeconds(3_600)));
        for (Probe probe : probes) {
            timer.schedule(probe, ChronoUnit.NANOS.between(Instant.now(), due));
        }
        return due;
    }

    /** On a whole second, and later for a crowd that takes long to start. */
    private Instant due() {
        return Instant.now().plus(LEAD).plusMillis(500L + probes.length / 50).truncatedTo(ChronoUnit.SECONDS);
    }
}
