package dev.escapement.host;

import dev.escapement.timer.internal.CpuCgroup;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The container's share of CPU, its quota, and the throttling that it has suffered. */
final class CgroupChecks {
    /** What a request of 25m becomes. From runc 1.3.2 and crun 1.23 it is a weight of 6, and before that of 1. */
    private static final long TINY_SHARES = 25;

    private static final long TINY_WEIGHT = 6;

    private final HostFiles files;

    CgroupChecks(HostFiles files) {
        this.files = files;
    }

    List<Finding> run() {
        Optional<CpuCgroup> group = CpuCgroup.find(files::lines);
        return List.of(
                group.flatMap(this::request).orElse(Finding.unknown("cpu-request")),
                group.flatMap(this::quota).orElse(Finding.unknown("cpu-quota")),
                group.flatMap(this::throttling).orElse(Finding.unknown("cpu-throttling")));
    }

    private Optional<Finding> request(CpuCgroup group) {
        String file = group.v2() ? "cpu.weight" : "cpu.shares";
        return files.number(group.directories().get(0) + "/" + file)
                .map(weight -> Finding.seriousIf(
                        weight <= (group.v2() ? TINY_WEIGHT : TINY_SHARES),
                        "cpu-request",
                        file + " is " + weight,
                        "That is a missing or tiny CPU request: any busy neighbour takes the CPU, and threads and their memory wander between NUMA nodes.",
                        "In Kubernetes, set resources.requests.cpu to whole CPUs, equal to the limit."));
    }

    /** An ancestor's quota throttles too, so the least counts. */
    private Optional<Finding> quota(CpuCgroup group) {
        return group.directories().stream()
                .flatMap(directory -> quotaCpus(group, directory).stream())
                .min(Comparator.naturalOrder())
                .map(cpus -> new Finding(
                        "cpu-quota",
                        cpus <= 1 ? Finding.Severity.SERIOUS : cpus < 2 ? Finding.Severity.ADVICE : Finding.Severity.OK,
                        cpus.isInfinite()
                                ? "there is no quota"
                                : String.format(Locale.ROOT, "the quota is %.2f CPUs", cpus),
                        "A spinner alone uses one CPU of it. When it runs out, every thread stops until the next period, up to 100 ms away.",
                        "Remove the CPU limit or raise it to 2 or more, or do not use a spinning strategy."));
    }

    private Optional<Double> quotaCpus(CpuCgroup group, String directory) {
        String text = group.v2()
                ? files.line(directory + "/cpu.max").orElse("")
                : files.line(directory + "/cpu.cfs_quota_us").orElse("") + " "
                        + files.line(directory + "/cpu.cfs_period_us").orElse("");
        Matcher parts = Pattern.compile("(max|-1|\\d{1,18}) ([1-9]\\d{0,17})").matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(
                parts.group(1).matches("max|-1")
                        ? Double.POSITIVE_INFINITY
                        : Double.parseDouble(parts.group(1)) / Double.parseDouble(parts.group(2)));
    }

    private Optional<Finding> throttling(CpuCgroup group) {
        return group.directories().stream()
                .flatMap(directory -> throttling(group, directory + "/cpu.stat").stream())
                .max(Comparator.comparing(Finding::severity));
    }

    private Optional<Finding> throttling(CpuCgroup group, String stat) {
        long stoppedMs = group.v2()
                ? counter(stat, "throttled_usec").orElse(0L) / 1_000
                : counter(stat, "throttled_time").orElse(0L) / 1_000_000;
        return counter(stat, "nr_throttled")
                .map(times -> Finding.seriousIf(
                        times > 0,
                        "cpu-throttling",
                        times == 0
                                ? "never throttled"
                                : "throttled " + times + " times, for " + stoppedMs
                                        + " ms in all, since the group was made",
                        "No timer fires while the group is throttled.",
                        "Remove the CPU limit, or raise it."));
    }

    private Optional<Long> counter(String stat, String name) {
        return files.field(stat, name).flatMap(HostFiles::toNumber);
    }
}
