package dev.escapement.calendar;

/** TARGET, the euro's settlement system. Its closing days are a standing rule. */
final class Euta extends Market {
    Euta() {
        super("EUTA", "Europe/Berlin", LAST_YEAR);
    }

    @Override
    void yearly() {
        closedForEuropeanHolidays();
    }

    @Override
    void oneOffs() {
        closedOn("Euro cash changeover", "2001-12-31");
    }
}
