/* The CPU's counter and the kernel's clocks. */
#ifndef ESCAPEMENT_COUNTER_H
#define ESCAPEMENT_COUNTER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline int64_t clock_ns(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (int64_t) now.tv_sec * 1000000000 + now.tv_nsec;
}

#if defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>

static inline uint64_t counter_bare(void) {
    return __rdtsc();
}

/* After every earlier instruction. */
static inline uint64_t counter_start(void) {
    _mm_lfence();
    return __rdtsc();
}

static inline uint64_t counter_rdtscp(void) {
    unsigned cpu;
    return __rdtscp(&cpu);
}

/* After every earlier instruction, and before any later one. */
static inline uint64_t counter_end(void) {
    uint64_t ticks = counter_rdtscp();
    _mm_lfence();
    return ticks;
}

static inline uint64_t counter_serialised(void) {
    unsigned a = 0, b, c = 0, d;
    __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d) : : "memory");
    return __rdtsc();
}

static inline void cpu_relax(void) {
    _mm_pause();
}

/* __get_cpuid checks the highest leaf first. */
static inline bool has_edx_bit(unsigned leaf, unsigned bit) {
    unsigned a, b, c, d;
    return __get_cpuid(leaf, &a, &b, &c, &d) && ((d >> bit) & 1);
}

static inline bool counter_is_invariant(void) {
    return has_edx_bit(0x80000007, 8);
}

/* A process can be set to fault on RDTSC, and a hypervisor can hide RDTSCP. */
static inline bool counter_is_readable(void) {
    int mode = PR_TSC_ENABLE;
    syscall(SYS_prctl, PR_GET_TSC, &mode, 0L, 0L, 0L);
    return mode == PR_TSC_ENABLE && has_edx_bit(0x80000001, 27);
}

#elif defined(__aarch64__)

static inline uint64_t counter_bare(void) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline uint64_t counter_start(void) {
    __asm__ volatile("isb" : : : "memory");
    return counter_bare();
}

static inline uint64_t counter_end(void) {
    uint64_t ticks = counter_start();
    __asm__ volatile("isb" : : : "memory");
    return ticks;
}

static inline uint64_t counter_rdtscp(void) {
    return counter_start();
}

static inline uint64_t counter_serialised(void) {
    __asm__ volatile("dsb sy" : : : "memory");
    return counter_start();
}

static inline void cpu_relax(void) {
    __asm__ volatile("yield");
}

/* The architecture requires both. */
static inline bool counter_is_invariant(void) {
    return true;
}

static inline bool counter_is_readable(void) {
    return true;
}

#else
#error "Only x86-64 and aarch64 are supported"
#endif

/* A reading of the counter and of the unslewed clock, from the tightest of twenty brackets. */
static inline void counter_sample(uint64_t *ticks, int64_t *raw_ns) {
    uint64_t tightest = UINT64_MAX;
    for (int attempt = 0; attempt < 20; attempt++) {
        uint64_t before = counter_start();
        int64_t ns = clock_ns(CLOCK_MONOTONIC_RAW);
        uint64_t width = counter_end() - before;
        if (width <= tightest) {
            tightest = width;
            *ticks = before + width / 2;
            *raw_ns = ns;
        }
    }
}

#endif
