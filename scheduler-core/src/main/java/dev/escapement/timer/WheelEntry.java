package dev.escapement.timer;

/** A deadline on a circular doubly linked list. An entry that is on no list links to itself. Not thread-safe. */
class WheelEntry {
    /** The key, in any unit. It must not change while the entry is in a wheel. */
    long deadline;

    WheelEntry previous = this;
    WheelEntry next = this;

    final boolean isLinked() {
        return next != this;
    }

    final void linkBefore(WheelEntry successor) {
        WheelEntry predecessor = successor.previous;
        previous = predecessor;
        next = successor;
        predecessor.next = this;
        successor.previous = this;
    }

    final void unlink() {
        previous.next = next;
        next.previous = previous;
        previous = this;
        next = this;
    }
}
