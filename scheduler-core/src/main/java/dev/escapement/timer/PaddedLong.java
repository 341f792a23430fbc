package dev.escapement.timer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** An atomic long on a cache line of its own. */
abstract class PaddedLong extends Padded {
    private static final VarHandle VALUE = Handles.find(MethodHandles.lookup(), "value", long.class);

    private volatile long value;

    static PaddedLong of(long initial) {
        PaddedLong padded = new WithTail();
        padded.set(initial);
        return padded;
    }

    final long get() {
        return value;
    }

    final void set(long update) {
        value = update;
    }

    final void setRelease(long update) {
        VALUE.setRelease(this, update);
    }

    final boolean compareAndSet(long expected, long update) {
        return VALUE.compareAndSet(this, expected, update);
    }

    final long getAndSet(long update) {
        return (long) VALUE.getAndSet(this, update);
    }

    final long addAndGet(long delta) {
        return (long) VALUE.getAndAdd(this, delta) + delta;
    }

    @SuppressWarnings("unused")
    private static final class WithTail extends PaddedLong {
        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;
    }
}
