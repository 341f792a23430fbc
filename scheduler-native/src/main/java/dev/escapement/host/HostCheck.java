package dev.escapement.host;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * What on this host will hurt a low-latency timer, for a service to log at start-up. It only reads files, needs no
 * privilege and no native code, and takes a missing or odd file as "unknown". Immutable.
 */
public final class HostCheck {
    private final List<Finding> findings = new ArrayList<>();

    HostCheck(HostFiles files, OptionalInt timerCpu, JvmChecks jvm) {
        findings.addAll(new CgroupChecks(files).run());
        findings.addAll(new NumaChecks(files).run());
        findings.addAll(new CpuChecks(files, timerCpu).run());
        findings.addAll(new KernelChecks(files, timerCpu).run());
        findings.addAll(jvm.run());
        findings.sort(Comparator.comparing(Finding::severity).reversed());
    }

    /** {@return a check that supposes the timer will run on the last CPU that the process is allowed} */
    public static HostCheck run() {
        return new HostCheck(new HostFiles(Path.of("/")), OptionalInt.empty(), JvmChecks.ofThisJvm());
    }

    /**
     * Checks the host for a pinned timer.
     *
     * @param timerCpu the CPU that it is pinned to
     * @return the check
     * @throws IllegalArgumentException if the number is negative
     */
    public static HostCheck run(int timerCpu) {
        if (timerCpu < 0) {
            throw new IllegalArgumentException("CPUs are numbered from 0, but " + timerCpu + " was given");
        }
        return new HostCheck(new HostFiles(Path.of("/")), OptionalInt.of(timerCpu), JvmChecks.ofThisJvm());
    }

    /** {@return one finding for each topic, the worst first} */
    public List<Finding> findings() {
        return Collections.unmodifiableList(findings);
    }

    /** {@return whether any finding is {@link Finding.Severity#SERIOUS}} */
    public boolean hasSeriousFindings() {
        return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.SERIOUS);
    }

    /** {@return the findings, one on each line} */
    @Override
    public String toString() {
        return findings.stream().map(Finding::toString).collect(Collectors.joining(System.lineSeparator()));
    }
}
