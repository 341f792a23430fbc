package dev.escapement.host;

import dev.escapement.host.jni.NativeCalls;
import dev.escapement.timer.WaitStrategy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BooleanSupplier;

/** Spins in C, which cannot see the timer's flag or an unpark, so a wake-up also counts up a word of native memory. */
final class TscWaiter implements WaitStrategy.Waiter {
    /** C cannot see an interrupt either, so Java looks this often. */
    private static final long LONGEST_CALL_NS = 100_000;

    /** Two cache lines, since CPUs fetch them in pairs. */
    private static final int ALIGNMENT = 128;

    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private final ByteBuffer word = ByteBuffer.allocateDirect(2 * ALIGNMENT).alignedSlice(ALIGNMENT);
    private final long address = NativeCalls.addressOf(word);
    private final double ticksPerNs;

    TscWaiter(double ticksPerNs) {
        // JNI lets a JVM decline to give a buffer's address.
        if (address == 0) {
            throw new UnsupportedOperationException(
                    "This JVM gives JNI no access to direct buffers. Use WaitStrategy.busySpin().");
        }
        this.ticksPerNs = ticksPerNs;
    }

    @Override
    public void await(long deadlineNanoTime, BooleanSupplier woken) {
        // Before the flag, which the waker writes before the word: either the flag shows, or the word changes.
        int unchanged = (int) WORD.getVolatile(word, 0);
        try {
            while (!woken.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
                long nowNanoTime = System.nanoTime();
                // The last call is never a short one, so that no crossing falls near the deadline.
                boolean last = deadlineNanoTime - nowNanoTime <= 2 * LONGEST_CALL_NS;
                if (!NativeCalls.spinUntil(
                                last ? deadlineNanoTime : nowNanoTime + LONGEST_CALL_NS, address, unchanged, ticksPerNs)
                        || last) {
                    return;
                }
            }
        } finally {
            Reference.reachabilityFence(word);
        }
    }

    @Override
    public void wake() {
        int unused = (int) WORD.getAndAdd(word, 0, 1);
    }
}
