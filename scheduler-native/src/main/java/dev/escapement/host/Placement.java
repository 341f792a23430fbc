package dev.escapement.host;

import dev.escapement.host.jni.NativeCalls;
import dev.escapement.host.jni.NativeLibrary;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Where and how the kernel runs a thread, as read back from it. Immutable. */
public final class Placement {
    private final SortedSet<Integer> cpus;
    private final int fifoPriority;

    private Placement(SortedSet<Integer> cpus, int fifoPriority) {
        this.cpus = Collections.unmodifiableSortedSet(cpus);
        this.fifoPriority = fifoPriority;
    }

    /**
     * Asks the kernel about the calling thread. A change to the container's CPU set can undo a pin, so it may be worth
     * asking again from a task.
     *
     * @return its placement now
     * @throws UnsupportedOperationException with the reason and the cure, if the native library cannot be loaded
     */
    public static Placement ofCurrentThread() {
        NativeLibrary.obstacle().ifPresent(why -> {
            throw new UnsupportedOperationException(why);
        });
        long[] words = new long[NativeCalls.MASK_WORDS];
        int errno = NativeCalls.getAffinity(words);
        if (errno != 0) {
            throw new UnsupportedOperationException(
                    "sched_getaffinity failed with errno " + errno + ". Allow it in the seccomp profile.");
        }
        return new Placement(
                BitSet.valueOf(words).stream().boxed().collect(Collectors.toCollection(TreeSet::new)),
                NativeCalls.getFifoPriority());
    }

    /** Asks for CPUs for the calling thread, and returns an errno or zero. The kernel may grant only some. */
    static int request(Set<Integer> cpus) {
        BitSet mask = new BitSet();
        cpus.forEach(mask::set);
        return NativeCalls.setAffinity(Arrays.copyOf(mask.toLongArray(), NativeCalls.MASK_WORDS));
    }

    /** {@return the CPUs that the thread may run on} */
    public SortedSet<Integer> cpus() {
        return cpus;
    }

    /** {@return its SCHED_FIFO priority, if that is its policy} */
    public OptionalInt fifoPriority() {
        return fifoPriority == 0 ? OptionalInt.empty() : OptionalInt.of(fifoPriority);
    }

    @Override
    public String toString() {
        return "CPUs " + CpuList.format(cpus) + (fifoPriority == 0 ? "" : ", SCHED_FIFO " + fifoPriority);
    }
}
