package dev.escapement.calendar;

/** The foreign exchange week, from Sunday to Friday at 17:00 in New York, when each day also rolls. */
final class Fx extends Market {
    Fx() {
        super("FX", "America/New_York", LAST_YEAR);
        hoursFrom("2000-01-01", TradingHours.fromEveningBefore(time("17:00"), time("17:00")));
    }

    @Override
    void yearly() {
        // Each venue decides its own holidays.
    }
}
