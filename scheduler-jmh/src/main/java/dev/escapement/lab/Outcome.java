package dev.escapement.lab;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What one contestant did under one load: its trials, or why there are none. */
public record Outcome(String id, String label, List<Lateness> trials, String obstacle) {
    public boolean ran() {
        return !trials.isEmpty();
    }

    /** Each figure is the median of the trials' own. */
    public double median(ToDoubleFunction<Lateness> figure) {
        return Summary.of(trials.stream().mapToDouble(figure).toArray()).median();
    }

    public double percentileNs(double percentile) {
        return median(trial -> (double) trial.percentileNs(percentile));
    }

    public void save(Path directory, String prefix) throws IOException {
        for (int i = 0; i < trials.size(); i++) {
            trials.get(i)
                    .saveAsHgrm(
                            directory.resolve((prefix + "-" + id + "-" + (i + 1) + ".hgrm").toLowerCase(Locale.ROOT)));
        }
    }

    public Lateness pooled() {
        return Lateness.pooled(trials);
    }
}
