package dev.escapement.calendar;

/** The London Stock Exchange: the bank holidays, and two half days. */
final class Xlon extends Gblo {
    Xlon() {
        super("XLON");
        hoursFrom("2000-01-01", hours("08:00", "16:30"));
    }

    @Override
    void yearly() {
        super.yearly();
        closesEarlyBeforeChristmasAndNewYear("12:30");
    }
}
