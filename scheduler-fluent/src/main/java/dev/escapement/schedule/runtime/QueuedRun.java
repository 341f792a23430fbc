package dev.escapement.schedule.runtime;

import dev.escapement.schedule.plan.Occurrence;
import dev.escapement.schedule.plan.Plan;
import dev.escapement.schedule.plan.ScheduleSpec;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A schedule's place in a {@link RunQueue}. It is also the right to work on that schedule, which one thread at a time
 * has, with no lock: whoever moves it to {@link #CLAIMED} or {@link #WITHDRAWN} holds the schedule, until it queues the
 * next one or marks this one {@link #RAN}.
 */
final class QueuedRun implements Comparable<QueuedRun> {
    static final int WAITING = 0;

    /** In the queue of the schedule's own executor. */
    static final int HANDED_OFF = 1;

    /** Dealt with. The next run is planned once the others of its instant have started. */
    static final int RAN = 2;

    static final int CLAIMED = 3;
    static final int WITHDRAWN = 4;

    static final AtomicIntegerFieldUpdater<QueuedRun> STATE =
            AtomicIntegerFieldUpdater.newUpdater(QueuedRun.class, "state");

    final LiveSchedule<?> schedule;
    final RunQueue queue;

    /** On the queue's clock. It is before the occurrence if a calendar must be checked first. */
    final Instant time;

    final NextRun next;

    /** When, by the wall clock, a calendar must next be warned of. */
    final @Nullable Instant checkTime;

    /** The occurrence, if it is due at {@link #time} by the wall clock and has no executor, exclusions or claim. */
    final @Nullable Occurrence unconditional;

    /** See {@link Plan#punctualNs}. */
    final long punctualNs;

    /** The number of changes, to calendars or by requests, after which {@link #next} is known to hold. */
    volatile int changes;

    volatile int state;

    // Copies, so that a search of the queue reads no other object.
    final long epochSecond;
    final int nano;
    final boolean isExit;
    private final int priority;
    private final long startOrder;

    /** Tells this from an earlier place of the same schedule that has yet to be removed. */
    private final long serial;

    QueuedRun(
            LiveSchedule<?> schedule,
            RunQueue queue,
            Instant time,
            NextRun next,
            @Nullable Instant checkTime,
            int changes,
            long serial) {
        this.schedule = schedule;
        this.queue = queue;
        this.time = time;
        this.next = next;
        this.checkTime = checkTime;
        this.serial = serial;
        this.changes = changes;
        epochSecond = time.getEpochSecond();
        nano = time.getNano();
        ScheduleSpec spec = schedule.spec;
        boolean plain = next.kind() == NextRun.Kind.PLANNED
                && spec.onExit() == null
                && spec.executor() == null
                && spec.exclusions() == null
                && schedule.clock.delayLeftNs <= 0;
        unconditional = plain && schedule.clock.followsWallClock && time.equals(next.time()) ? next.due() : null;
        isExit = next.isExit();
        punctualNs = Math.min(next.punctualNs(), Long.MAX_VALUE / 2);
        priority = schedule.spec.priority();
        startOrder = schedule.startOrder;
    }

    boolean move(int from, int to) {
        return STATE.compareAndSet(this, from, to);
    }

    /** Takes the schedule, unless a thread holds it. */
    boolean withdraw() {
        for (int before = state; before < CLAIMED; before = state) {
            if (move(before, WITHDRAWN)) {
                return true;
            }
        }
        return false;
    }

    boolean isAtSameTimeAs(QueuedRun other) {
        return epochSecond == other.epochSecond && nano == other.nano;
    }

    /** The one order: by instant, then exits first, then priority, then the order of {@code start()}. */
    @Override
    public int compareTo(QueuedRun other) {
        if (epochSecond != other.epochSecond) {
            return epochSecond < other.epochSecond ? -1 : 1;
        }
        if (nano != other.nano) {
            return nano - other.nano;
        }
        if (isExit != other.isExit) {
            return isExit ? -1 : 1;
        }
        if (priority != other.priority) {
            return priority > other.priority ? -1 : 1;
        }
        return startOrder != other.startOrder
                ? Long.compare(startOrder, other.startOrder)
                : Long.compare(serial, other.serial);
    }
}
