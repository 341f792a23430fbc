package dev.escapement.timer.late;

/** Running totals of the time for which the timer's thread could not run, or the difference of two. A source that is missing stays at zero. */
record Stalls(long collectingNs, long throttledNs, long descheduledNs) {
    Stalls since(Stalls earlier) {
        return new Stalls(
                collectingNs - earlier.collectingNs,
                throttledNs - earlier.throttledNs,
                descheduledNs - earlier.descheduledNs);
    }
}
