package dev.escapement.timer.engine;

/**
 * A cache line of space ahead of a subclass's fields, so that one thread's writes to them do not evict what another
 * thread reads from the object before.
 */
@SuppressWarnings("unused")
abstract class Padded {
    private int headerGap;
    private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;
}
