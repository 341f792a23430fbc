package dev.escapement.host;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Whether the timer's CPU is its own, and runs at full speed. */
final class CpuChecks {
    private static final String CPUS = "/sys/devices/system/cpu/";

    private final HostFiles files;
    private final OptionalInt chosen;

    CpuChecks(HostFiles files, OptionalInt chosen) {
        this.files = files;
        this.chosen = chosen;
    }

    List<Finding> run() {
        Optional<Integer> cpu = chosen.isPresent()
                ? Optional.of(chosen.getAsInt())
                : files.allowedCpus().map(Collections::max);
        return List.of(
                count().orElse(Finding.unknown("cpu-count")),
                cpu.flatMap(this::online).orElse(Finding.unknown("timer-cpu")),
                cpu.flatMap(this::sibling).orElse(Finding.unknown("smt-sibling")),
                cpu.flatMap(number -> listed(
                                number,
                                "isolated",
                                "isolcpus",
                                "Other threads can be put on it, and each takes a time slice from the timer."))
                        .orElse(Finding.unknown("isolated")),
                cpu.flatMap(number -> listed(
                                number,
                                "nohz_full",
                                "nohz_full",
                                "The scheduler's tick interrupts it for microseconds, up to 1,000 times a second."))
                        .orElse(Finding.unknown("nohz-full")),
                cpu.flatMap(this::governor).orElse(Finding.unknown("governor")));
    }

    private Optional<Finding> count() {
        return files.allowedCpus()
                .map(cpus -> new Finding(
                        "cpu-count",
                        cpus.size() == 1
                                ? Finding.Severity.SERIOUS
                                : cpus.size() == 2 ? Finding.Severity.ADVICE : Finding.Severity.OK,
                        cpus.size() + " CPU(s) are allowed: " + CpuList.format(cpus),
                        "A spinner needs one to itself, and the service, the collector and the JIT need the others.",
                        "Allow 3 or more, or keep to parkThenSpin or park."));
    }

    private Optional<Finding> online(int cpu) {
        return files.list(CPUS + "online")
                .map(online -> Finding.seriousIf(
                        !online.contains(cpu),
                        "timer-cpu",
                        "the timer's CPU is taken to be " + cpu + ", and " + CpuList.format(online) + " are online",
                        "No thread can be pinned there.",
                        "Choose one that is online."));
    }

    private Optional<Finding> sibling(int cpu) {
        String topology = CPUS + "cpu" + cpu + "/topology/";
        return files.list(topology + "core_cpus_list")
                .or(() -> files.list(topology + "thread_siblings_list"))
                .map(core -> {
                    boolean idleSiblings = files.list(CPUS + "isolated")
                            .filter(isolated -> isolated.containsAll(core))
                            .isPresent();
                    return Finding.adviceIf(
                            core.size() > 1 && !idleSiblings,
                            "smt-sibling",
                            "the core of CPU " + cpu + " has CPU(s) " + CpuList.format(core),
                            "Work on a sibling shares the core's caches and execution units.",
                            "Isolate the sibling too and leave it idle, or turn SMT off.");
                });
    }

    private Optional<Finding> listed(int cpu, String file, String parameter, String why) {
        return files.list(CPUS + file)
                .map(cpus -> Finding.adviceIf(
                        !cpus.contains(cpu),
                        file.replace('_', '-'),
                        "CPU " + cpu + (cpus.contains(cpu) ? " is " : " is not ") + file,
                        why,
                        "Boot with " + parameter + "=" + cpu + ", and pin the timer there."));
    }

    private Optional<Finding> governor(int cpu) {
        return files.line(CPUS + "cpu" + cpu + "/cpufreq/scaling_governor")
                .map(governor -> Finding.adviceIf(
                        !governor.equals("performance"),
                        "governor",
                        "the governor of CPU " + cpu + " is " + governor,
                        "After a pause the CPU starts slowly.",
                        "Run cpupower frequency-set -g performance."));
    }
}
