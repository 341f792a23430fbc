package dev.escapement.host;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Whether the process and its memory can wander between NUMA nodes. */
final class NumaChecks {
    private static final String NODES = "/sys/devices/system/node/";
    private static final String WHY =
            "Memory on another node is slower to reach, and a thread that moves leaves its memory behind.";

    private final HostFiles files;
    private final SortedSet<Integer> nodes;

    NumaChecks(HostFiles files) {
        this.files = files;
        nodes = files.list(NODES + "online").orElseGet(TreeSet::new);
    }

    List<Finding> run() {
        return List.of(
                cpus().orElse(Finding.unknown("numa-cpus")),
                memory().orElse(Finding.unknown("numa-memory")),
                misses().orElse(Finding.unknown("numa-misses")),
                balancing().orElse(Finding.unknown("numa-balancing")));
    }

    private Optional<Finding> cpus() {
        return files.allowedCpus()
                .map(allowed -> nodes.stream()
                        .filter(node -> files.list(NODES + "node" + node + "/cpulist")
                                .filter(cpus -> !Collections.disjoint(cpus, allowed))
                                .isPresent())
                        .collect(Collectors.toCollection(TreeSet::new)))
                .filter(spanned -> !spanned.isEmpty())
                .map(
                        spanned -> Finding.seriousIf(
                                spanned.size() > 1,
                                "numa-cpus",
                                "the allowed CPUs are on node(s) " + CpuList.format(spanned),
                                WHY,
                                "Use numactl --cpunodebind, or in Kubernetes the static CPU manager with the single-numa-node topology policy."));
    }

    private Optional<Finding> memory() {
        return files.field("/proc/self/status", "Mems_allowed_list")
                .flatMap(CpuList::parse)
                .map(
                        allowed -> Finding.adviceIf(
                                allowed.size() > 1,
                                "numa-memory",
                                "memory is allowed on node(s) " + CpuList.format(allowed),
                                WHY,
                                "Set cpuset.mems to one node, or use Kubernetes' static memory manager. A numactl --membind does as well, but does not show here."));
    }

    private Optional<Finding> misses() {
        return nodes.stream()
                .flatMap(node ->
                        files
                                .field(NODES + "node" + node + "/numastat", "numa_miss")
                                .flatMap(HostFiles::toNumber)
                                .stream())
                .reduce(Long::sum)
                .map(misses -> Finding.adviceIf(
                        misses > 0,
                        "numa-misses",
                        "numa_miss is " + misses + " for the host since it started",
                        "That many pages were placed on another node than the one wanted.",
                        "Leave free memory on each node, and bind the service to one."));
    }

    private Optional<Finding> balancing() {
        return files.number("/proc/sys/kernel/numa_balancing")
                .map(mode -> Finding.adviceIf(
                        mode != 0,
                        "numa-balancing",
                        "kernel.numa_balancing is " + mode,
                        "The kernel unmaps pages to see who uses them, so threads meet page faults.",
                        "Set sysctl kernel.numa_balancing=0."));
    }
}
