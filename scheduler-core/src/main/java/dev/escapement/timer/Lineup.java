package dev.escapement.timer;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A wheel whose first entry can be taken out ahead of its time, and kept on deck. Finding that entry and tidying the
 * rings after it then costs nothing at the deadline, however many others are pending. Not thread-safe.
 */
final class Lineup {
    private final Wheel wheel;

    /** The head of a list of at most one, so that {@link Wheel#remove} works on the entry as on any other. */
    private final WheelEntry deck = new WheelEntry();

    /** Whether the wheel may have gained an entry that is earlier than the one on deck. */
    private boolean undercut;

    Lineup(Wheel wheel) {
        this.wheel = wheel;
    }

    void add(WheelEntry entry) {
        wheel.add(entry);
        if (deck.isLinked() && entry.deadline < deck.next.deadline) {
            undercut = true;
        }
    }

    /** As {@link Wheel#firstDue}. */
    @Nullable
    WheelEntry firstDue(long nowNs) {
        if (!deck.isLinked()) {
            return wheel.firstDue(nowNs);
        }
        WheelEntry onDeck = deck.next;
        WheelEntry rival = undercut ? wheel.firstDue(nowNs) : null;
        if (rival != null && rival.deadline < onDeck.deadline) {
            return rival;
        }
        return onDeck.deadline <= nowNs ? onDeck : null;
    }

    /** As {@link #firstDue}, and puts that entry on deck if there is room. */
    @Nullable
    WheelEntry callUp(long timeNs) {
        WheelEntry first = firstDue(timeNs);
        if (first != null && !deck.isLinked()) {
            wheel.remove(first);
            first.linkBefore(deck);
            undercut = false;
        }
        return first;
    }

    /** As {@link Wheel#earliestBound}. */
    long earliestBound() {
        return deck.isLinked() ? Math.min(deck.next.deadline, wheel.earliestBound()) : wheel.earliestBound();
    }

    /** As {@link Wheel#forEach}. */
    void forEach(Consumer<WheelEntry> visitor) {
        if (deck.isLinked()) {
            visitor.accept(deck.next);
        }
        wheel.forEach(visitor);
    }
}
