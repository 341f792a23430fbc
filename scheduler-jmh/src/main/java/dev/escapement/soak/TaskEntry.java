package dev.escapement.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.escapement.timer.TimerService;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A one-shot or periodic task, which may throw, block or leave its interrupt flag set. */
final class TaskEntry implements Entry, Runnable {
    enum Behaviour {
        PLAIN,
        THROWS,
        BLOCKS,
        INTERRUPTS_ITSELF
    }

    private static final long PERIOD_NS = 20_000_000;

    private final Ledger ledger;
    private final Behaviour behaviour;
    private final boolean periodic;
    private final boolean far;
    private final long dueNanoTime;
    private final AtomicInteger startsAndEnds = new AtomicInteger();
    private final Future<?> future;
    private boolean cancelledByProducer;

    TaskEntry(Ledger ledger, TimerService timer, long delayNs, boolean periodic, Behaviour behaviour) {
        this.ledger = ledger;
        this.behaviour = behaviour;
        this.periodic = periodic;
        far = periodic || delayNs > SECONDS.toNanos(1);
        dueNanoTime = System.nanoTime() + delayNs;
        future = periodic
                ? timer.scheduleAtFixedRate(this, delayNs, PERIOD_NS, NANOSECONDS)
                : timer.schedule(this, delayNs, NANOSECONDS);
    }

    @Override
    public void run() {
        int before = startsAndEnds.getAndIncrement();
        ledger.require(before % 2 == 0, "runs of one task overlapped");
        ledger.require(System.nanoTime() - dueNanoTime >= before / 2 * PERIOD_NS, "a task ran early");
        try {
            switch (behaviour) {
                case THROWS -> throw new IllegalStateException("on purpose");
                case BLOCKS -> LockSupport.parkNanos(5_000_000);
                case INTERRUPTS_ITSELF -> Thread.currentThread().interrupt();
                case PLAIN -> {}
            }
        } finally {
            startsAndEnds.incrementAndGet();
        }
    }

    void cancel(boolean interrupt) {
        cancelledByProducer |= future.cancel(interrupt);
    }

    @Override
    public void settle(boolean leaveIfFar) {
        if (!far && !future.isDone()) {
            ledger.await(future::isDone, "a task was lost");
        } else if (far && (periodic || !leaveIfFar)) {
            cancel(false);
        }
    }

    @Override
    @SuppressWarnings("CollectionUndefinedEquality") // A timer's futures are equal only to themselves.
    public void audit(Set<Object> returned) {
        int runs = (startsAndEnds.get() + 1) / 2;
        ledger.require(periodic || runs <= 1, "a task ran twice");
        ledger.require(future.isCancelled() == cancelledByProducer, "cancel did not tell the truth");
        if (!future.isDone()) {
            ledger.require(runs == 0 && returned.contains(future), "a task neither ran, nor was cancelled or returned");
            ledger.returned.increment();
        } else if (runs > 0) {
            ledger.ran.increment();
        } else if (cancelledByProducer) {
            ledger.cancelled.increment();
        } else {
            ledger.require(wasRefused(), "a future completed though its task never ran");
            ledger.refused.increment();
        }
        ledger.require(
                !future.isDone() || returned.isEmpty() || !returned.contains(future),
                "a task was returned and had another fate");
    }

    private boolean wasRefused() {
        try {
            future.get();
            return false;
        } catch (InterruptedException | ExecutionException e) {
            return e.getCause() instanceof RejectedExecutionException;
        }
    }
}
