package dev.escapement.timer.late;

import dev.escapement.timer.LateFiring;
import dev.escapement.timer.engine.Delay;
import dev.escapement.timer.engine.TimerLog;
import java.math.BigDecimal;
import java.util.Optional;

/** The finding on one {@link Delay}. */
public record LateReport(Object task, long latenessNanos, Cause cause, Optional<Object> culprit, long droppedSoFar)
        implements LateFiring {
    @Override
    public String toString() {
        return TimerLog.nameOf(task) + " was " + BigDecimal.valueOf(latenessNanos / 1_000, 3) + " ms late: " + cause
                + culprit.map(held -> " (" + TimerLog.nameOf(held) + ")").orElse("")
                + (droppedSoFar == 0 ? "" : "; " + droppedSoFar + " reports dropped so far");
    }
}
