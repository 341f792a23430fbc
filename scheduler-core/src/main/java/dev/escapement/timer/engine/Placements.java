package dev.escapement.timer.engine;

import dev.escapement.timer.wheel.TicketPool;
import dev.escapement.timer.wheel.Wheel;

/**
 * Keeps each entry that has left the inbox: in the wheel while it waits, and in flight while another thread has it.
 * Cancelling or finishing an entry only marks it, so this also sweeps the stale ones out. Needs the lock of
 * {@link PendingTimers}.
 */
final class Placements {
    /** Stale entries are left in the wheel up to this many, plus a quarter of the live ones. */
    static final int STALE_ALLOWANCE = 1024;

    /** How long a task that finished on another thread, and so its result, may be kept. */
    static final long RETENTION_NS = 1_000_000_000;

    /** A step looks at 64 entries, so sweeping outruns placing even if the driver never has a spare moment. */
    private static final int PLACEMENTS_PER_SWEEP_STEP = 8;

    final Wheel wheel = new Wheel();

    /** Used as a plain list: every deadline in it is zero. */
    final Wheel inFlight = new Wheel();

    final TicketPool periodicTickets = new TicketPool();

    /** Apart from the others because they are the only count of the alarms. */
    final TicketPool alarmTickets = new TicketPool();

    private final Admission admission;
    private int placed;
    private boolean sweepRequested;
    private long staleToDrop;
    private long sweepStepsLeft;
    private long inFlightSweepNs = Nanos.NEVER;
    private long inFlightStepsLeft;

    Placements(Admission admission) {
        this.admission = admission;
    }

    /** After this, placing the entry cannot run out of memory. */
    void reserveFor(TimerEntry entry) {
        wheel.reserveForOneInsertion();
        inFlight.reserveForOneInsertion();
        entry.reservePlace(this);
    }

    /** Puts an entry where it belongs. A one-shot task must be in neither wheel. */
    void place(TimerEntry entry) {
        entry.revokeTicket();
        long placeNs = entry.choosePlace();
        if (placeNs >= 0) {
            wheel.add(placeNs, entry.takeTicket(this));
        } else if (placeNs == TimerEntry.IN_FLIGHT) {
            inFlight.add(0, entry.takeTicket(this));
        }
        if (++placed % PLACEMENTS_PER_SWEEP_STEP == 0) {
            inFlight.sweepStep();
            sweepWheel();
        }
    }

    /** Many entries may have turned stale. */
    void requestSweep() {
        sweepRequested = true;
    }

    /** Does a little of any sweep that is owed, and returns whether it did. */
    boolean sweepWheel() {
        if (sweepRequested) {
            sweepRequested = false;
            long live = admission.pending() + alarmTickets.validCount();
            staleToDrop = wheel.size() - live - live / 4 - STALE_ALLOWANCE;
            // The count is an estimate, so a sweep also ends when it has been all the way round.
            sweepStepsLeft = wheel.stepsInFullSweep();
        }
        if (Math.min(staleToDrop, sweepStepsLeft) <= 0) {
            return false;
        }
        staleToDrop -= wheel.sweepStep();
        sweepStepsLeft--;
        return true;
    }

    /** Does a little of any sweep of the entries in flight that is due, and returns when to call again. */
    long sweepInFlight(long nowNs) {
        if (inFlight.size() == 0) {
            inFlightSweepNs = Nanos.NEVER;
            inFlightStepsLeft = 0;
        } else if (inFlightStepsLeft > 0) {
            inFlightStepsLeft--;
            inFlight.sweepStep();
            return nowNs;
        } else if (inFlightSweepNs == Nanos.NEVER) {
            inFlightSweepNs = Nanos.after(nowNs, RETENTION_NS);
        } else if (inFlightSweepNs <= nowNs) {
            inFlightSweepNs = Nanos.NEVER;
            inFlightStepsLeft = inFlight.stepsInFullSweep();
            return nowNs;
        }
        return inFlightSweepNs;
    }
}
