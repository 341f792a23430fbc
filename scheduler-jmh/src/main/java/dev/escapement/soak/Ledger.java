package dev.escapement.soak;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The totals of a soak, and the first thing that went wrong. Thread-safe. */
final class Ledger {
    final LongAdder ran = new LongAdder();
    final LongAdder cancelled = new LongAdder();
    final LongAdder returned = new LongAdder();

    /** Failed, with a report, because the executor refused them. */
    final LongAdder refused = new LongAdder();

    /** Due runs of {@link TroubledSchedules} that were run or reported. */
    final AtomicLong troubledRuns = new AtomicLong();

    private final AtomicReference<@Nullable String> violation = new AtomicReference<>();

    void require(boolean holds, String otherwise) {
        if (!holds) {
            violation.compareAndSet(null, otherwise);
        }
    }

    /** Waits for what must happen, for far longer than any of the faults lasts. */
    void await(BooleanSupplier condition, String otherwise) {
        long startNanoTime = System.nanoTime();
        while (!condition.getAsBoolean() && violation.get() == null) {
            require(System.nanoTime() - startNanoTime < SECONDS.toNanos(60), otherwise);
            LockSupport.parkNanos(200_000);
        }
    }

    Optional<String> violation() {
        return Optional.ofNullable(violation.get());
    }

    long total() {
        return ran.sum() + cancelled.sum() + returned.sum() + refused.sum();
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d timers: %,d ran, %,d cancelled, %,d returned, %,d refused by the executor; %,d due runs of troubled schedules",
                total(),
                ran.sum(),
                cancelled.sum(),
                returned.sum(),
                refused.sum(),
                troubledRuns.get());
    }
}
