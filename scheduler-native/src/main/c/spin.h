/* The busy-wait. Its counter and clock are arguments, so that a test can make them misbehave. */
#ifndef ESCAPEMENT_SPIN_H
#define ESCAPEMENT_SPIN_H

#include "counter.h"

/* Bounds what a counter that stops or slows can cost. */
#define LONGEST_SLICE_NS 20000

/* A pause costs more than a read of the counter, so the last stretch goes without. */
#define UNPAUSED_NS 1000

/*
 * Spins until the clock reaches the deadline, and returns true; or until the word changes, and returns false.
 *
 * The counter only estimates. NTP may run the clock a tenth fast or slow, so each slice spins for seven eighths of what
 * is left and then asks the clock again. Only the clock ends the wait, which is why it is never early.
 */
static inline __attribute__((always_inline)) bool spin_until(
        int64_t deadline_ns, const int32_t *word, int32_t unchanged, double ticks_per_ns,
        uint64_t (*counter)(void), int64_t (*monotonic_ns)(void)) {
    for (;;) {
        uint64_t start = counter();
        int64_t left_ns = (int64_t) ((uint64_t) deadline_ns - (uint64_t) monotonic_ns());
        if (left_ns <= 0) {
            return true;
        }
        int64_t slice_ns = left_ns > LONGEST_SLICE_NS ? LONGEST_SLICE_NS : left_ns - left_ns / 8;
        uint64_t slice_ticks = (uint64_t) ((double) slice_ns * ticks_per_ns);
        /* No poll takes under a nanosecond, so the count ends a slice only if the counter has stopped. */
        for (int64_t polls = 0; polls < slice_ns; polls++) {
            /* Pairs with the increment in TscWaiter.wake. */
            if (__atomic_load_n(word, __ATOMIC_ACQUIRE) != unchanged) {
                return false;
            }
            /* Unsigned, so a step back looks like a huge step ahead and ends the slice too. */
            if (counter() - start >= slice_ticks) {
                break;
            }
            if (left_ns > UNPAUSED_NS) {
                cpu_relax();
            }
        }
    }
}

#endif
