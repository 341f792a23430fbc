package dev.escapement.lab;

import java.util.Arrays;

/** The usual statistics of some samples. */
public record Summary(int count, double min, double max, double mean, double median, double deviation) {
    public static Summary of(double[] samples) {
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        int count = sorted.length;
        double mean = Arrays.stream(sorted).sum() / count;
        double variance = Arrays.stream(sorted)
                        .map(sample -> (sample - mean) * (sample - mean))
                        .sum()
                / Math.max(1, count - 1);
        return new Summary(
                count,
                sorted[0],
                sorted[count - 1],
                mean,
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                Math.sqrt(variance));
    }
}
