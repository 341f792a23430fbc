/* Runs the busy-wait on simulated clocks that misbehave, and then on the real ones. */
#define _GNU_SOURCE
#include <stdio.h>

#include "../../main/c/spin.h"

struct scenario {
    const char *name;
    double clock_rate;
    double ticks_per_ns;
    int64_t counter_step;
    int64_t most_late_ns;
};

#define NOMINAL_TICKS_PER_NS 3.0
#define STEP_AT_NS 400000

static struct scenario current;
static int64_t true_ns;
static int64_t origin_ns;
static int32_t word;
static int64_t wake_at_ns;

static int64_t simulated_now_ns(void) {
    return (int64_t) ((uint64_t) origin_ns + (uint64_t) ((double) true_ns * current.clock_rate));
}

static int64_t simulated_clock(void) {
    true_ns += 25;
    return simulated_now_ns();
}

static uint64_t simulated_counter(void) {
    true_ns += 10;
    word = true_ns >= wake_at_ns;
    return (uint64_t) ((double) true_ns * current.ticks_per_ns) + (uint64_t) (true_ns >= STEP_AT_NS ? current.counter_step : 0);
}

static int64_t real_clock(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

static int report(const char *name, bool passed) {
    printf("%s: %s\n", passed ? "passed" : "FAILED", name);
    return !passed;
}

static bool is_punctual(int64_t origin) {
    origin_ns = origin;
    wake_at_ns = INT64_MAX;
    for (int64_t wait_ns = -1; wait_ns < 2000000; wait_ns += 1 + wait_ns / 3) {
        true_ns = 0;
        int64_t deadline_ns = (int64_t) ((uint64_t) origin + (uint64_t) wait_ns);
        bool expired = spin_until(deadline_ns, &word, 0, NOMINAL_TICKS_PER_NS, simulated_counter, simulated_clock);
        int64_t late_ns = (int64_t) ((uint64_t) simulated_now_ns() - (uint64_t) deadline_ns);
        if (!expired || late_ns < 0 || late_ns > current.most_late_ns) {
            return false;
        }
    }
    return true;
}

static bool ends_when_woken(void) {
    true_ns = 0;
    origin_ns = 0;
    wake_at_ns = 123456;
    bool expired = spin_until(INT64_MAX / 2, &word, 0, NOMINAL_TICKS_PER_NS, simulated_counter, simulated_clock);
    return !expired && true_ns - wake_at_ns < 100;
}

static bool is_never_early_on_this_machine(void) {
    uint64_t first_ticks = 0, last_ticks = 0;
    int64_t first_ns = 0, last_ns = 0;
    counter_sample(&first_ticks, &first_ns);
    usleep(10000);
    counter_sample(&last_ticks, &last_ns);
    double ticks_per_ns = (double) (last_ticks - first_ticks) / (double) (last_ns - first_ns);
    bool passed = ticks_per_ns > 0.001 && ticks_per_ns < 20;
    word = 0;
    for (int64_t wait_ns = 1; wait_ns < 5000000; wait_ns *= 3) {
        int64_t deadline_ns = real_clock() + wait_ns;
        passed &= spin_until(deadline_ns, &word, 0, ticks_per_ns, counter_bare, real_clock) && real_clock() >= deadline_ns;
    }
    return passed;
}

int main(void) {
    const struct scenario scenarios[] = {
        {"the counter steps back", 1, NOMINAL_TICKS_PER_NS, -1000000000, 100},
        {"the counter steps back a little", 1, NOMINAL_TICKS_PER_NS, -300, 100},
        {"the counter steps ahead", 1, NOMINAL_TICKS_PER_NS, 1000000000, 100},
        {"the counter runs at twice its rate", 1, 2 * NOMINAL_TICKS_PER_NS, 0, 100},
        {"the counter stops", 1, 0, 0, 11 * LONGEST_SLICE_NS},
        {"NTP slews the clock a tenth slow", 0.9, NOMINAL_TICKS_PER_NS, 0, 100},
        {"NTP slews the clock a tenth fast", 1.1, NOMINAL_TICKS_PER_NS, 0, LONGEST_SLICE_NS / 10 + 100},
        {"both are steady", 1, NOMINAL_TICKS_PER_NS, 0, 100},
    };
    int failures = 0;
    for (size_t i = 0; i < sizeof scenarios / sizeof scenarios[0]; i++) {
        current = scenarios[i];
        failures += report(current.name, is_punctual(0) && is_punctual(INT64_MAX - 1000));
    }
    failures += report("a change of the word ends the wait", ends_when_woken());
    failures += report("the real counter", is_never_early_on_this_machine());
    return failures;
}
