package dev.escapement.schedule;

/**
 * How a cron expression is read. All take names, lists, steps, ranges that wrap, {@code L}, {@code L-n}, {@code W},
 * {@code LW}, {@code #}, {@code ?} and the {@code @} macros.
 */
public enum CronDialect {
    /**
     * A crontab's five fields, from the minute. Sunday is 0 or 7. If neither field of days begins with {@code *}, a day
     * that matches either has a run.
     */
    UNIX,
    /** The six fields of {@code @Scheduled}, from the second. Sunday is 0 or 7. A day must match both fields of days. */
    SPRING,
    /** Six fields from the second, and an optional year. Sunday is 1. One of the two fields of days is {@code ?}. */
    QUARTZ
}
