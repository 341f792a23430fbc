package dev.escapement.timer;

import dev.escapement.timer.engine.AlarmEntry;
import dev.escapement.timer.engine.Engine;
import dev.escapement.timer.engine.Nanos;
import dev.escapement.timer.engine.TimerLog;
import java.util.concurrent.TimeUnit;

/** The user's side of an alarm. It owns the task, so dropping a cancelled alarm frees that. */
final class AlarmHandle implements Alarm {
    private final Engine engine;
    private final AlarmEntry entry;
    private final Runnable task;

    /** What the timer's clock read at the engine's time zero. */
    private final long originNanoTime;

    AlarmHandle(Engine engine, long originNanoTime, Runnable task) {
        this.engine = engine;
        this.originNanoTime = originNanoTime;
        this.task = task;
        entry = new AlarmEntry(engine);
    }

    @Override
    public void setAt(long deadlineNanoTime) {
        long timeNs = deadlineNanoTime - originNanoTime;
        if (timeNs < 0) {
            // Either before the timer began, or so far ahead that it wrapped. Only the clock can say which.
            long nowNs = engine.nowNs();
            timeNs = Nanos.after(nowNs, timeNs - nowNs);
        }
        entry.set(task, timeNs);
    }

    @Override
    public void setAfter(long delay, TimeUnit unit) {
        entry.set(task, Nanos.after(engine.nowNs(), unit.toNanos(delay)));
    }

    @Override
    public boolean cancel() {
        return entry.cancel(task);
    }

    @Override
    public boolean isSet() {
        return entry.isSet();
    }

    @Override
    public String toString() {
        return "Alarm[" + (isSet() ? "set: " : "not set: ") + TimerLog.nameOf(task) + "]";
    }
}
