package dev.escapement.schedule.plan;

import java.time.LocalDate;

/**
 * The days that a cron expression matches. In each mask, bit n stands for the value n; Monday is 1 and Sunday 7.
 *
 * @param beforeLast {@code L} is 0 and {@code L-3} is 3
 * @param nearestWeekday {@code 15W}
 * @param nearestWeekdayBeforeLast {@code LW} is 0
 * @param nthDaysOfWeek see {@link #nthBit}
 * @param either whether it is enough to match the day of the month or that of the week
 */
public record CronDays(
        long daysOfMonth,
        long beforeLast,
        long nearestWeekday,
        long nearestWeekdayBeforeLast,
        long daysOfWeek,
        long nthDaysOfWeek,
        boolean either) {
    public static final int LAST = 0;

    /** The bit for the nth, or {@link #LAST}, such day of a month. */
    public static long nthBit(int n, int dayOfWeek) {
        return 1L << (8 * n + dayOfWeek);
    }

    boolean matches(LocalDate date) {
        return either ? matchesMonth(date) || matchesWeek(date) : matchesMonth(date) && matchesWeek(date);
    }

    private boolean matchesMonth(LocalDate date) {
        int day = date.getDayOfMonth();
        if (Cron.has(daysOfMonth, day) || Cron.has(beforeLast, date.lengthOfMonth() - day)) {
            return true;
        }
        for (int other = Math.max(1, day - 2); other <= Math.min(date.lengthOfMonth(), day + 2); other++) {
            boolean named =
                    Cron.has(nearestWeekday, other) || Cron.has(nearestWeekdayBeforeLast, date.lengthOfMonth() - other);
            if (named && weekdayNearest(date.withDayOfMonth(other)) == day) {
                return true;
            }
        }
        return false;
    }

    private boolean matchesWeek(LocalDate date) {
        int day = date.getDayOfWeek().getValue();
        boolean isLast = date.getDayOfMonth() + 7 > date.lengthOfMonth();
        long places = nthBit((date.getDayOfMonth() + 6) / 7, day) | (isLast ? nthBit(LAST, day) : 0);
        return Cron.has(daysOfWeek, day) || (nthDaysOfWeek & places) != 0;
    }

    /** It never leaves the month. */
    private static int weekdayNearest(LocalDate date) {
        int day = date.getDayOfMonth();
        return switch (date.getDayOfWeek()) {
            case SATURDAY -> day == 1 ? 3 : day - 1;
            case SUNDAY -> day == date.lengthOfMonth() ? day - 2 : day + 1;
            default -> day;
        };
    }
}
