package dev.escapement.calendar;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The built-in calendars, and their other names. Each one's rules are in the file named after it. */
enum BuiltIn {
    XNYS("NYSE"),
    XNAS("NASDAQ"),
    XLON("LSE"),
    XETR("XETRA"),
    XPAR("EURONEXT", "EURONEXT PARIS"),
    XSWX("SIX"),
    XTSE("TSX"),
    XASX("ASX"),
    XTKS("TSE", "JPX"),
    XHKG("HKEX"),
    CMES("CME", "GLOBEX"),
    EUTA("TARGET", "TARGET2", "T2"),
    USNY("FED", "FEDWIRE"),
    GBLO("UK"),
    USGS("SIFMA"),
    CRYPTO("24/7"),
    FX("24/5", "FOREX");

    private final String otherNames;

    BuiltIn(String... otherNames) {
        this.otherNames = String.join(", ", otherNames);
    }

    static BuiltIn find(String id) {
        String wanted = id.strip().toUpperCase(Locale.ROOT);
        for (BuiltIn calendar : values()) {
            if (calendar.name().equals(wanted)
                    || List.of(calendar.otherNames.split(", ", -1)).contains(wanted)) {
                return calendar;
            }
        }
        throw new IllegalArgumentException(
                "There is no built-in calendar \"" + Names.oneLine(id) + "\". The known ones are "
                        + Stream.of(values())
                                .map(known -> known + " (" + known.otherNames + ")")
                                .collect(Collectors.joining(", "))
                        + ".");
    }

    BusinessCalendar build() {
        Market market = switch (this) {
            case XNYS, XNAS -> new Xnys(name());
            case XLON -> new Xlon();
            case XETR -> new Xetr();
            case XPAR -> new Xpar();
            case XSWX -> new Xswx();
            case XTSE -> new Xtse();
            case XASX -> new Xasx();
            case XTKS -> new Xtks();
            case XHKG -> new Xhkg();
            case CMES -> new Cmes();
            case EUTA -> new Euta();
            case USNY -> new Usny();
            case GBLO -> new Gblo("GBLO");
            case USGS -> new Usgs();
            case CRYPTO -> new Crypto();
            case FX -> new Fx();
        };
        return market.build();
    }
}
