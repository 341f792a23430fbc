package dev.escapement.report;

import java.util.Locale;
import java.util.function.Consumer;

/** Says what is being measured, and estimates the time left from the pace so far. */
final class Progress {
    private final long startNanoTime = System.nanoTime();
    private final Consumer<String> out;
    private final double expectedSeconds;
    private double doneSeconds;

    Progress(double expectedSeconds, Consumer<String> out) {
        this.expectedSeconds = expectedSeconds;
        this.out = out;
    }

    void begin(String what, double seconds) {
        // The first steps say little about the pace, so a minute at the expected one is mixed in.
        double pace = ((System.nanoTime() - startNanoTime) / 1e9 + 60) / (doneSeconds + 60);
        long leftSeconds = Math.round(Math.max(0, expectedSeconds - doneSeconds) * pace);
        out.accept(String.format(
                Locale.ROOT,
                "%3.0f%%, about %d:%02d left: %s",
                100 * doneSeconds / expectedSeconds,
                leftSeconds / 60,
                leftSeconds % 60,
                what));
        doneSeconds += seconds;
    }
}
