package dev.escapement.timer;

import dev.escapement.timer.internal.Rehearsable;
import org.jspecify.annotations.Nullable;

/**
 * Says how far ahead of a deadline the timer's thread stops waiting, to rehearse. Not thread-safe.
 *
 * <p>After a short wait the code has only left the CPU's caches, and one rehearsal just ahead brings it
 * back. After a long one the JVM may also have to link it, or throw away what it compiled of the wait, which takes
 * hundreds of microseconds. So then there are four, each five times nearer than the last.
 */
final class Approach {
    /** A rehearsal from cold caches takes up to half of this. */
    static final long LAST_LEAD_NS = 20_000;

    private static final int NARROWING = 5;
    static final long FIRST_LEAD_NS = LAST_LEAD_NS * NARROWING * NARROWING * NARROWING;

    /** A wait longer than this leaves the code cold. */
    static final long COOLING_NS = 50_000;

    /** With no task for this long, the earlier rehearsals are worth their wake-ups. */
    static final long LULL_NS = 50_000_000;

    private long lastStartNs = -LULL_NS;
    /** Other tasks keep the timer's code warm, but not the further code of a {@link Rehearsable} one. */
    private long lastRehearsableStartNs = -LULL_NS;

    private boolean rehearsableIsNext;
    private long owedLeadNs;
    private long lastRehearsalNs;

    void started(Object task, long nowNs) {
        lastStartNs = nowNs;
        if (task instanceof Rehearsable) {
            lastRehearsableStartNs = nowNs;
        }
        rehearsableIsNext = false;
    }

    /** Notes the task at the end of a wait that has room for every rehearsal, if there is one. */
    void expect(@Nullable Object task) {
        rehearsableIsNext = task instanceof Rehearsable;
    }

    /** How long before {@code untilNs} the next rehearsal belongs; zero if there is none to come. */
    long leadNs(long untilNs, long nowNs) {
        long idleNs = untilNs - nowNs;
        if (idleNs > FIRST_LEAD_NS) {
            owedLeadNs = FIRST_LEAD_NS;
        } else if (idleNs > COOLING_NS) {
            owedLeadNs = Math.max(owedLeadNs, LAST_LEAD_NS);
        }
        long warmedNs = rehearsableIsNext ? lastRehearsableStartNs : lastStartNs;
        return untilNs - LULL_NS > warmedNs ? owedLeadNs : Math.min(owedLeadNs, LAST_LEAD_NS);
    }

    /** Whether there is time for more than the briefest rehearsal, going by how long the one before took. */
    boolean allowsFullRehearsal(long leadNs, long idleNs) {
        return leadNs == FIRST_LEAD_NS || (leadNs > LAST_LEAD_NS && idleNs > 2 * lastRehearsalNs);
    }

    void rehearsedInFull(long durationNs) {
        lastRehearsalNs = durationNs;
    }

    /** The rehearsal at this lead has been held, or there was no time for it. */
    void passed(long leadNs) {
        owedLeadNs = leadNs > LAST_LEAD_NS ? leadNs / NARROWING : 0;
    }
}
