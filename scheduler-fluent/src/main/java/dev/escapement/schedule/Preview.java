package dev.escapement.schedule;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Lists the runs that a plan would have if it started now and was never late. */
final class Preview {
    /** Over eight weeks of a run each second. */
    private static final int MOST_SKIPS_IN_A_ROW = 5_000_000;

    private Preview() {}

    static List<Instant> of(Plan plan, int count) {
        List<Instant> runs = new ArrayList<>();
        Occurrence previous = null;
        int skipsInARow = 0;
        while (runs.size() < Math.min(count, plan.settings.maxRuns)) {
            Occurrence due = plan.next(previous);
            if (due == null || plan.isPastTheEnd(due.time())) {
                break;
            }
            Instant start = Times.later(due.time(), plan.earliest);
            previous = plan.choose(due, start, 0);
            if (plan.tooLate(previous, start) == null && !plan.excludes(previous.time())) {
                runs.add(previous.time());
                skipsInARow = 0;
            } else if (++skipsInARow == MOST_SKIPS_IN_A_ROW) {
                throw new IllegalStateException(
                        plan.settings.name() + ": " + skipsInARow + " runs in a row are skipped, up to "
                                + previous.time() + ". Check the exclusions, or bound the preview with until(...).");
            }
        }
        return List.copyOf(runs);
    }
}
