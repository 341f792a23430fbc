package dev.escapement.lab;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.LateFiring;
import dev.escapement.timer.WaitStrategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Delays a timer in one known way, in a JVM of its own, and counts the causes that are reported. */
public final class DelayLab {
    private static final List<LateFiring.Cause> CAUSES = List.of(LateFiring.Cause.values());
    private static final Duration THRESHOLD = Duration.ofMillis(2);
    private static final long DELAY_NS = MILLISECONDS.toNanos(20);
    private static final long LEAD_NS = MILLISECONDS.toNanos(60);

    /** Whether a busy CPU or a quota delays a given firing is left to chance. */
    private static final int MOST_ATTEMPTS_PER_TRIAL = 10;

    private final LateFiring.Cause cause;
    private final List<long[]> liveHeap = new ArrayList<>();

    private DelayLab(LateFiring.Cause cause) {
        this.cause = cause;
    }

    /** Throws {@link UnsupportedOperationException} if this host does not let it cause that delay. */
    public static Map<LateFiring.Cause, Long> run(LateFiring.Cause cause, int trials)
            throws IOException, InterruptedException {
        if (cause == LateFiring.Cause.DESCHEDULED && !Files.exists(Path.of("/proc/self/schedstat"))) {
            throw new UnsupportedOperationException("it needs Linux's /proc/self/schedstat");
        }
        Path group = cause == LateFiring.Cause.CPU_QUOTA ? makeThrottledGroup() : null;
        try {
            double[] reported = ChildJvm.figures(
                    List.of("-Xmx512m"),
                    DelayLab.class,
                    List.of(cause.name(), String.valueOf(trials), Objects.toString(group, "")));
            return Arrays.stream(reported)
                    .filter(index -> index >= 0)
                    .mapToObj(index -> CAUSES.get((int) index))
                    .collect(Collectors.groupingBy(each -> each, TreeMap::new, Collectors.counting()));
        } finally {
            if (group != null) {
                Files.delete(group);
            }
        }
    }

    /** A cgroup with a fifth of a CPU, which only the child joins. */
    private static Path makeThrottledGroup() throws IOException {
        boolean version1 = Files.exists(Path.of("/sys/fs/cgroup/cpu/cpu.cfs_quota_us"));
        Path group = Path.of(
                version1 ? "/sys/fs/cgroup/cpu" : "/sys/fs/cgroup",
                "escapement-why-" + ProcessHandle.current().pid());
        try {
            Files.createDirectory(group);
            Files.writeString(
                    group.resolve(version1 ? "cpu.cfs_quota_us" : "cpu.max"), "20000", StandardOpenOption.WRITE);
            return group;
        } catch (IOException notAllowed) {
            Files.deleteIfExists(group);
            throw new UnsupportedOperationException(
                    "it needs the right to make a cgroup, as root on Linux has", notAllowed);
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (!arguments[2].isEmpty()) {
            Files.writeString(
                    Path.of(arguments[2], "cgroup.procs"),
                    String.valueOf(ProcessHandle.current().pid()));
        }
        List<LateFiring.Cause> reported =
                new DelayLab(LateFiring.Cause.valueOf(arguments[0])).collect(Integer.parseInt(arguments[1]));
        // The first figure keeps an answer from being empty.
        ChildJvm.answer(
                DoubleStream.concat(DoubleStream.of(-1), reported.stream().mapToDouble(CAUSES::indexOf))
                        .toArray());
    }

    private List<LateFiring.Cause> collect(int trials) throws Exception {
        List<LateFiring.Cause> reported = new ArrayList<>();
        BlockingQueue<LateFiring> reports = new LinkedBlockingQueue<>();
        HashedWheelTimer timer = newTimer();
        timer.setLateListener(THRESHOLD, reports::add);
        for (int attempt = 0; reported.size() < trials && attempt < trials * MOST_ATTEMPTS_PER_TRIAL; attempt++) {
            FutureTask<Long> victim = new FutureTask<>(System::nanoTime);
            long dueNanoTime = System.nanoTime() + LEAD_NS + MILLISECONDS.toNanos(attempt * 7L % 40);
            delay(timer, victim, dueNanoTime);
            // Twice the threshold by its own reading, so that the timer's is surely over it.
            if (victim.get() - dueNanoTime > 2 * THRESHOLD.toNanos()) {
                LateFiring report;
                do {
                    report = reports.poll(2, SECONDS);
                } while (report != null && !report.task().equals(victim));
                if (report == null) {
                    throw new IllegalStateException("A late firing was not reported");
                }
                reported.add(report.cause());
            }
        }
        return reported;
    }

    private HashedWheelTimer newTimer() {
        HashedWheelTimer.Builder builder = HashedWheelTimer.builder().slowTaskThreshold(Duration.ofMinutes(1));
        switch (cause) {
            case DESCHEDULED, CPU_QUOTA -> builder.waitStrategy(WaitStrategy.busySpin());
            case EXECUTOR_QUEUE -> builder.executor(Executors.newFixedThreadPool(1));
            // A wait that oversleeps leaves no evidence.
            case UNKNOWN ->
                builder.waitStrategy(() -> (deadlineNanoTime, woken) ->
                        LockSupport.parkNanos(deadlineNanoTime - System.nanoTime() + DELAY_NS));
            case GARBAGE_COLLECTION -> IntStream.range(0, 2_000_000).forEach(each -> liveHeap.add(new long[2]));
            default -> {}
        }
        return builder.build();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void delay(HashedWheelTimer timer, Runnable victim, long dueNanoTime) {
        long justBeforeNanoTime = dueNanoTime - MILLISECONDS.toNanos(1);
        timer.scheduleAt(victim, dueNanoTime);
        switch (cause) {
            case EARLIER_TASK -> timer.scheduleAt(() -> spinUntil(dueNanoTime + DELAY_NS), justBeforeNanoTime);
            case EXECUTOR_QUEUE -> timer.scheduleAt(() -> LockSupport.parkNanos(DELAY_NS), justBeforeNanoTime);
            case BACKLOG ->
                IntStream.range(0, 400)
                        .forEach(each -> timer.scheduleAt(
                                () -> spinUntil(System.nanoTime() + DELAY_NS / 400), justBeforeNanoTime));
            case GARBAGE_COLLECTION -> {
                spinUntil(justBeforeNanoTime);
                System.gc();
            }
            case DESCHEDULED ->
                IntStream.range(0, 8 * Runtime.getRuntime().availableProcessors())
                        .forEach(each -> new Thread(() -> spinUntil(dueNanoTime + 2 * DELAY_NS)).start());
            default -> {}
        }
    }

    private static void spinUntil(long nanoTime) {
        while (System.nanoTime() - nanoTime < 0) {
            Thread.onSpinWait();
        }
    }
}
