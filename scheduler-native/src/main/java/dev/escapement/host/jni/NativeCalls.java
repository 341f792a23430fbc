package dev.escapement.host.jni;

import java.nio.ByteBuffer;

/** The library's methods, to be called once {@link NativeLibrary} has loaded it. Scheduling calls act on the caller. */
public final class NativeCalls {
    /** Raised whenever a method changes, so that a stale preinstalled library is refused. */
    @java.lang.annotation.Native
    static final int INTERFACE_VERSION = 1;

    /** The length of an affinity mask: 8,192 CPUs, the most that Linux is built for. */
    @java.lang.annotation.Native
    public static final int MASK_WORDS = 128;

    private NativeCalls() {}

    static native int interfaceVersion();

    public static native boolean isCounterInvariant();

    public static native boolean isCounterReadable();

    public static native long ticks();

    public static native long startTicks();

    public static native long endTicks();

    public static native long rdtscp();

    public static native long cpuidThenTicks();

    public static native long monotonicNs();

    public static native long realtimeNs();

    /** Reads the counter and the unslewed clock at nearly the same moment, into an array of two. */
    public static native void sample(long[] ticksAndNs);

    public static native long addressOf(ByteBuffer direct);

    /** Returns true at the deadline, or false once the int at the address has changed. */
    public static native boolean spinUntil(long deadlineNanoTime, long wordAddress, int unchanged, double ticksPerNs);

    /** Returns an errno, or zero. */
    public static native int getAffinity(long[] words);

    /** Returns an errno, or zero. */
    public static native int setAffinity(long[] words);

    /** Returns an errno, or zero. */
    public static native int setFifo(int priority);

    /** Zero unless the policy is SCHED_FIFO. */
    public static native int getFifoPriority();
}
