package dev.escapement.report;

import dev.escapement.lab.ClockLab;
import dev.escapement.lab.Footprint;
import dev.escapement.lab.JitterLab;
import dev.escapement.peers.Contestant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What timers use at rest, and what the machine itself allows. */
record MachineSection(List<Contestant> contestants, int samples) implements Section {
    private static final double FOOTPRINT_SECONDS = 7;

    @Override
    public double expectedSeconds() {
        return FOOTPRINT_SECONDS * contestants.size() + 10;
    }

    @Override
    public void write(Page page, Path directory, Progress progress) throws IOException, InterruptedException {
        page.heading("Memory and idle CPU");
        page.table(
                Footprint.compare(contestants, label -> progress.begin("footprint, " + label, FOOTPRINT_SECONDS)),
                false);
        progress.begin("clocks", 6);
        ClockLab.Result clocks = ClockLab.run(samples / 100);
        page.heading("Clocks");
        page.paragraph(clocks.verdict());
        page.table(clocks.table(), false);
        progress.begin("jitter", 4);
        page.heading("Jitter");
        page.paragraph(
                "The same piece of work, timed over and over. The counts are of samples beyond the mean plus that many sigma.");
        page.table(JitterLab.run(samples), false);
    }
}
