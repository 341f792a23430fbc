package dev.escapement.calendar;

/** The Federal Reserve. A holiday on a Saturday is not made up. */
final class Usny extends UsMarket {
    Usny() {
        super("USNY", "America/New_York", 2030);
    }

    @Override
    void yearly() {
        closedForNewYearAndChristmas(Market::mondayIfSunday);
        nationalHolidays(Market::mondayIfSunday).forEach(this::closed);
        closedForBankHolidays();
    }
}
