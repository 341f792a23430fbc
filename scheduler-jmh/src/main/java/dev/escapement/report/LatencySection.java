package dev.escapement.report;

import dev.escapement.lab.LatencyLab;
import dev.escapement.lab.Lateness;
import dev.escapement.lab.LatenessTable;
import dev.escapement.lab.Load;
import dev.escapement.lab.Outcome;
import dev.escapement.peers.Contestant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The contestants under one load. */
record LatencySection(String id, Load load, List<Contestant> contestants, int rounds, boolean charts)
        implements Section {
    private static final List<Double> PLOTTED =
            List.of(10.0, 30.0, 50.0, 70.0, 80.0, 90.0, 95.0, 98.0, 99.0, 99.5, 99.8, 99.9, 99.99, 99.999);

    @Override
    public double expectedSeconds() {
        return trialSeconds()
                * rounds
                * (contestants.stream()
                                .filter(contestant -> contestant.obstacle().isEmpty())
                                .count()
                        + (load.scenario().hasFloor() ? 1 : 0));
    }

    private double trialSeconds() {
        return switch (load.scenario()) {
            case FIRST -> 1.5;
            case FIRST_MARKET -> 3;
            case CROWD -> 10;
            case BYSTANDER -> 5 + 3.0 * load.samples();
            default -> 4.5 + (double) load.samples() / load.ratePerSecond();
        };
    }

    @Override
    public void write(Page page, Path directory, Progress progress) throws IOException, InterruptedException {
        List<Outcome> outcomes = LatencyLab.compare(
                load, contestants, rounds, label -> progress.begin(id + ", " + label, trialSeconds()));
        for (Outcome outcome : outcomes) {
            outcome.save(directory, id);
        }
        page.heading("Lateness: " + load.describe());
        page.paragraph(
                rounds == 1
                        ? "One trial each."
                        : "Medians of " + rounds + " alternating trials; early firings are the total.");
        page.table(LatenessTable.of(outcomes), false);
        if (charts) {
            List<Outcome> ran = outcomes.stream().filter(Outcome::ran).toList();
            page.chart(
                    new Page.Axes("percentile", "lateness, us", true),
                    ran.stream().map(LatencySection::percentiles).toList());
            page.heading("What punctuality costs");
            page.chart(
                    new Page.Axes("CPU, % of a core", "median lateness, us", false),
                    ran.stream().map(LatencySection::againstCpu).toList());
        }
    }

    private static Page.Series percentiles(Outcome outcome) {
        Lateness pooled = outcome.pooled();
        return new Page.Series(
                outcome.label(),
                PLOTTED.stream()
                        .filter(pooled::supports)
                        .map(percentile -> new double[] {
                            100 / (100 - percentile), Math.max(10, pooled.percentileNs(percentile)) / 1e3
                        })
                        .toList(),
                true);
    }

    private static Page.Series againstCpu(Outcome outcome) {
        return new Page.Series(
                outcome.label(),
                List.of(new double[] {
                    Math.max(0.01, outcome.median(Lateness::cpuPercent)), Math.max(10, outcome.percentileNs(50)) / 1e3
                }),
                false);
    }
}
