package dev.escapement.timer.wheel;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Issues tickets, and keeps those that a wheel is done with, so that moving an entry allocates nothing. */
public final class TicketPool {
    private @Nullable Ticket spares;
    private long spareCount;

    long validCount;

    /** Makes an empty pool. */
    public TicketPool() {}

    /** After this, that many can be issued without running out of memory. */
    public void reserve(long count) {
        while (spareCount < count) {
            give(new Ticket(this));
        }
    }

    /** The ticket must be added to a wheel, which gives it back. */
    public Ticket issue(WheelEntry owner) {
        reserve(1);
        Ticket ticket = requireNonNull(spares);
        spares = ticket.nextSpare;
        spareCount--;
        ticket.owner = owner;
        validCount++;
        return ticket;
    }

    /** How many are in a wheel and not revoked. */
    public long validCount() {
        return validCount;
    }

    void give(Ticket ticket) {
        ticket.nextSpare = spares;
        spares = ticket;
        spareCount++;
    }
}
