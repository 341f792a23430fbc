package dev.escapement.timer.late;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the JVM's and Linux's totals of {@link Stalls}. Not thread-safe. */
final class StallSources implements Supplier<Stalls> {
    private final LongSupplier collecting;
    private final KernelCounter throttled;
    private final long throttledUnitNs;
    private final KernelCounter descheduled;

    /** {@code threadId} is Linux's for the timer's own thread, if it has one. */
    StallSources(Path root, @Nullable String threadId) {
        collecting = ModuleLayer.boot().findModule("java.management").isPresent() ? new CollectorPauses() : () -> 0;
        // A hybrid host lists both versions of cgroups, and then the CPU's is the first.
        Path inVersion1 = findCpuStat(root, true);
        throttled = inVersion1 != null
                ? new KernelCounter(inVersion1, "throttled_time ")
                : new KernelCounter(findCpuStat(root, false), "throttled_usec ");
        throttledUnitNs = inVersion1 != null ? 1 : 1_000;
        // Its second field.
        descheduled = new KernelCounter(
                threadId == null ? null : root.resolve("proc/self/task/" + threadId + "/schedstat"), " ");
    }

    @Override
    public Stalls get() {
        return new Stalls(collecting.getAsLong(), throttled.read() * throttledUnitNs, descheduled.read());
    }

    void close() {
        throttled.close();
        descheduled.close();
    }

    private static @Nullable Path findCpuStat(Path root, boolean version1) {
        for (String membership : lines(root.resolve("proc/self/cgroup"))) {
            String[] group = membership.split(":", 3);
            if (group.length == 3 && (version1 ? namesCpu(group[1]) : group[1].isEmpty())) {
                for (String mount : lines(root.resolve("proc/self/mountinfo"))) {
                    String[] fields = mount.split(" ", -1);
                    boolean matches = version1
                            ? mount.contains(" - cgroup ") && namesCpu(fields[fields.length - 1])
                            : mount.contains(" - cgroup2 ");
                    if (matches && group[2].startsWith(fields[3])) {
                        return Path.of(root.toString(), fields[4], group[2].substring(fields[3].length()), "cpu.stat");
                    }
                }
            }
        }
        return null;
    }

    private static boolean namesCpu(String controllers) {
        return List.of(controllers.split(",", -1)).contains("cpu");
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException | SecurityException noEvidence) {
            return List.of();
        }
    }
}
