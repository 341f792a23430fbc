/* The methods of NativeCalls. Scheduling goes through syscall(), because musl's wrappers for it are stubs. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>

#include "dev_escapement_host_jni_NativeCalls.h"
#include "spin.h"

#define METHOD(type, name, ...) \
    JNIEXPORT type JNICALL Java_dev_escapement_host_jni_NativeCalls_##name( \
            JNIEnv *env __attribute__((unused)), jclass owner __attribute__((unused)), ##__VA_ARGS__)

#define MASK_WORDS dev_escapement_host_jni_NativeCalls_MASK_WORDS

static inline int64_t monotonic_ns(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

static inline jint errno_of(long result) {
    return result < 0 ? errno : 0;
}

METHOD(jint, interfaceVersion) {
    return dev_escapement_host_jni_NativeCalls_INTERFACE_VERSION;
}

METHOD(jboolean, isCounterInvariant) {
    return counter_is_invariant();
}

METHOD(jboolean, isCounterReadable) {
    return counter_is_readable();
}

METHOD(jlong, ticks) {
    return (jlong) counter_bare();
}

METHOD(jlong, startTicks) {
    return (jlong) counter_start();
}

METHOD(jlong, endTicks) {
    return (jlong) counter_end();
}

METHOD(jlong, rdtscp) {
    return (jlong) counter_rdtscp();
}

METHOD(jlong, cpuidThenTicks) {
    return (jlong) counter_serialised();
}

METHOD(jlong, monotonicNs) {
    return monotonic_ns();
}

METHOD(jlong, realtimeNs) {
    return clock_ns(CLOCK_REALTIME);
}

METHOD(void, sample, jlongArray ticks_and_ns) {
    uint64_t ticks = 0;
    int64_t ns = 0;
    counter_sample(&ticks, &ns);
    jlong pair[2] = {(jlong) ticks, ns};
    (*env)->SetLongArrayRegion(env, ticks_and_ns, 0, 2, pair);
}

METHOD(jlong, addressOf, jobject buffer) {
    return (jlong) (intptr_t) (*env)->GetDirectBufferAddress(env, buffer);
}

METHOD(jboolean, spinUntil, jlong deadline_ns, jlong word, jint unchanged, jdouble ticks_per_ns) {
    return spin_until(deadline_ns, (const int32_t *) (intptr_t) word, unchanged, ticks_per_ns, counter_bare, monotonic_ns);
}

METHOD(jint, getAffinity, jlongArray words) {
    jlong mask[MASK_WORDS];
    long bytes = syscall(SYS_sched_getaffinity, 0L, sizeof mask, mask);
    if (bytes < 0) {
        return errno;
    }
    (*env)->SetLongArrayRegion(env, words, 0, (jsize) (bytes / (long) sizeof mask[0]), mask);
    return 0;
}

METHOD(jint, setAffinity, jlongArray words) {
    jlong mask[MASK_WORDS];
    (*env)->GetLongArrayRegion(env, words, 0, MASK_WORDS, mask);
    if ((*env)->ExceptionCheck(env)) {
        return EINVAL;
    }
    return errno_of(syscall(SYS_sched_setaffinity, 0L, sizeof mask, mask));
}

METHOD(jint, setFifo, jint priority) {
    /* The kernel's sched_param is this one int. Threads that this one starts go back to the normal policy. */
    int parameter = priority;
    return errno_of(syscall(SYS_sched_setscheduler, 0L, (long) (SCHED_FIFO | SCHED_RESET_ON_FORK), &parameter));
}

METHOD(jint, getFifoPriority) {
    int parameter = 0;
    long policy = syscall(SYS_sched_getscheduler, 0L);
    if (policy < 0 || (policy & ~SCHED_RESET_ON_FORK) != SCHED_FIFO || syscall(SYS_sched_getparam, 0L, &parameter) < 0) {
        return 0;
    }
    return parameter;
}
