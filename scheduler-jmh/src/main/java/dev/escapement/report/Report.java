package dev.escapement.report;

import static dev.escapement.peers.Contestant.BUSY_SPIN;
import static dev.escapement.peers.Contestant.DEFAULT;
import static dev.escapement.peers.Contestant.FORK_JOIN;
import static dev.escapement.peers.Contestant.JDK;
import static dev.escapement.peers.Contestant.KAFKA;
import static dev.escapement.peers.Contestant.NATIVE;
import static dev.escapement.peers.Contestant.NETTY;
import static dev.escapement.peers.Contestant.PARK;

import dev.escapement.host.Finding;
import dev.escapement.host.HostCheck;
import dev.escapement.lab.ChildJvm;
import dev.escapement.lab.Load;
import dev.escapement.lab.Scenario;
import dev.escapement.lab.Table;
import dev.escapement.peers.Contestant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Runs the comparison and writes its page. */
public final class Report {
    private Report() {}

    /** Returns the page, which is written again after each section so that an interrupted run keeps what it has. */
    public static Path write(Path directory, boolean quick, int rounds, Consumer<String> progressOut)
            throws IOException, InterruptedException {
        Files.createDirectories(directory);
        List<Section> sections = quick ? quick(rounds) : full(rounds);
        Progress progress = new Progress(
                sections.stream().mapToDouble(Section::expectedSeconds).sum(), progressOut);
        Page page = new Page();
        describeHost(page);
        Path file = directory.resolve("report.html");
        Files.writeString(file, page.html());
        for (Section section : sections) {
            section.write(page, directory, progress);
            Files.writeString(file, page.html());
        }
        return file;
    }

    private static List<Section> quick(int rounds) {
        return List.of(
                new LatencySection(
                        "steady",
                        new Load(Scenario.STEADY, 1_000, 500, 0),
                        List.of(DEFAULT, BUSY_SPIN, PARK, JDK, FORK_JOIN, NETTY),
                        rounds,
                        true),
                new ChurnSection(List.of(DEFAULT, JDK, NETTY), List.of(1_000, 1_000_000), rounds),
                new MachineSection(List.of(DEFAULT, JDK), 100_000));
    }

    private static List<Section> full(int rounds) {
        int singleSampleRounds = Math.max(7, rounds);
        List<Contestant> few = List.of(DEFAULT, BUSY_SPIN, JDK);
        List<Contestant> threadSafe = List.of(DEFAULT, JDK, FORK_JOIN, NETTY, KAFKA);
        return List.of(
                new LatencySection(
                        "steady", new Load(Scenario.STEADY, 1_500, 500, 0), List.of(Contestant.values()), rounds, true),
                new LatencySection(
                        "background",
                        new Load(Scenario.STEADY, 1_500, 500, 1_000_000),
                        List.of(BUSY_SPIN, NATIVE, JDK),
                        rounds,
                        false),
                new LatencySection(
                        "poisson", new Load(Scenario.POISSON, 1_500, 500, 0), List.of(DEFAULT, JDK), 1, false),
                new LatencySection("burst", new Load(Scenario.BURST, 1_500, 500, 0), List.of(DEFAULT, JDK), 1, false),
                new LatencySection(
                        "crowd",
                        new Load(Scenario.CROWD, 1_000_000, 1, 0),
                        List.of(BUSY_SPIN, JDK, NETTY),
                        rounds,
                        false),
                new LatencySection(
                        "bystander",
                        new Load(Scenario.BYSTANDER, 1, 1, 1_000_000),
                        List.of(BUSY_SPIN, JDK),
                        rounds,
                        false),
                new LatencySection(
                        "fluent", new Load(Scenario.FLUENT, 1_000, 500, 0), List.of(BUSY_SPIN, JDK), rounds, false),
                new LatencySection("first", new Load(Scenario.FIRST, 1, 1, 0), few, singleSampleRounds, false),
                new LatencySection(
                        "first-market", new Load(Scenario.FIRST_MARKET, 1, 1, 0), few, singleSampleRounds, false),
                new ChurnSection(threadSafe, List.of(1_000, 100_000, 1_000_000), rounds),
                new MachineSection(threadSafe, 500_000));
    }

    private static void describeHost(Page page) {
        page.paragraph(String.format(
                Locale.ROOT,
                "%s. %s %s on %s, %d CPUs; Java %s. Each contestant runs in a JVM of its own, with %s.",
                LocalDate.now(ZoneOffset.UTC),
                System.getProperty("os.name"),
                System.getProperty("os.version"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                String.join(" ", ChildJvm.LARGE)));
        page.paragraph(
                "Lateness is a task's first reading of the clock, less the caller's reading just before it scheduled, less the delay.");
        page.heading("This host");
        Table findings = new Table(List.of("Severity", "Seen", "Why it hurts", "Fix"));
        for (Finding finding : HostCheck.run().findings()) {
            // The last two topics are about the JVM that writes this page, and not the contestants'.
            if (finding.severity() != Finding.Severity.OK && !finding.topic().matches("collector|heap-pre-touch")) {
                findings.add(List.of(
                        finding.severity().name(),
                        finding.topic() + ": " + finding.seen(),
                        finding.why(),
                        finding.fix()));
            }
        }
        page.table(findings, true);
    }
}
