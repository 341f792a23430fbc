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
    private final @Nullable Path cpuStat;
    private final @Nullable Path schedStat;
    private long throttledNs;
    private long descheduledNs;

    /** {@code threadId} is Linux's for the timer's own thread, if it has one. */
    StallSources(Path root, @Nullable String threadId) {
        collecting = ModuleLayer.boot().findModule("java.management").isPresent() ? new CollectorPauses() : () -> 0;
        cpuStat = findCpuStat(root);
        schedStat = threadId == null
                ? null
                : root.resolve("proc/self/task").resolve(threadId).resolve("schedstat");
    }

    @Override
    public Stalls get() {
        for (String line : lines(cpuStat)) {
            if (line.startsWith("throttled_time ") || line.startsWith("throttled_usec ")) {
                throttledNs = Long.parseLong(line.split(" ", -1)[1]) * (line.contains("usec") ? 1_000 : 1);
            }
        }
        for (String line : lines(schedStat)) {
            descheduledNs = Long.parseLong(line.split(" ", -1)[1]);
        }
        return new Stalls(collecting.getAsLong(), throttledNs, descheduledNs);
    }

    /** A hybrid host lists both versions of cgroups, and then the CPU's is the first. */
    private static @Nullable Path findCpuStat(Path root) {
        Path inVersion1 = findCpuStat(root, true);
        return inVersion1 != null ? inVersion1 : findCpuStat(root, false);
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

    private static List<String> lines(@Nullable Path file) {
        try {
            return file == null || !Files.exists(file)
                    ? List.of()
                    : Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException | SecurityException noEvidence) {
            return List.of();
        }
    }
}
