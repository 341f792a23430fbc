package dev.escapement.calendar;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a definition's {@link OpenTable}. Between special days and clock changes it is plain arithmetic, which keeps a
 * century of sessions quick to load in a JVM that has only just started.
 */
final class OpenTables {
    private static final int DAY_SECONDS = 86_400;

    private final Definition definition;
    private final Coverage coverage;
    private final SessionIndex.Sessions sessions;
    private final OpenTable.Builder table;

    /** The edges of each day of the week, from Monday; null if some day has none that are plain. */
    private int @Nullable [][] week;

    private long eraEndDay = Long.MIN_VALUE;

    private OpenTables(Definition definition) {
        this.definition = definition;
        coverage = definition.coverage();
        sessions = definition::session;
        table = new OpenTable.Builder(SessionIndex.startOf(definition.firstSessionDate(), definition.zone()));
    }

    static OpenTable of(Definition definition) {
        OpenTables maker = new OpenTables(definition);
        long endDay = definition.range().last().toEpochDay() + 1;
        for (long day = definition.firstSessionDate().toEpochDay(); day < endDay; ) {
            day = maker.addFrom(day, endDay);
        }
        return maker.table.build(maker.endSecond());
    }

    /** Adds at least one day, and returns the next. */
    private long addFrom(long firstDay, long endDay) {
        LocalDate date = LocalDate.ofEpochDay(firstDay);
        if (firstDay >= eraEndDay) {
            week = plainWeek(date);
            eraEndDay = Math.min(
                    dayOf(definition.hours().higherKey(date)),
                    dayOf(definition.weeks().higherKey(date)));
        }
        // A session lies within two days of its date's midnight in UTC.
        Instant before = Instant.ofEpochSecond((firstDay - 2) * DAY_SECONDS);
        ZoneOffsetTransition change = definition.zone().getRules().nextTransition(before);
        long steadyEnd = change == null ? endDay : Math.floorDiv(change.toEpochSecond(), DAY_SECONDS) - 1;
        long end = Math.min(
                Math.min(endDay, steadyEnd),
                Math.min(eraEndDay, dayOf(definition.specialDays().ceilingKey(date))));
        long day = firstDay;
        if (week != null) {
            int offsetSeconds = definition.zone().getRules().getOffset(before).getTotalSeconds();
            while (day < end && addPlain(week[Math.floorMod(day + 3, 7)], day * DAY_SECONDS - offsetSeconds)) {
                day++;
            }
        }
        if (day < endDay) {
            SessionIndex.addDay(table, coverage, sessions, LocalDate.ofEpochDay(day++));
        }
        return day;
    }

    /** Returns false if the day does not fit, and must be left to the code that says why. */
    private boolean addPlain(int[] edges, long midnightSecond) {
        for (int i = 0; i < edges.length; i += 2) {
            if (!table.addOpen(midnightSecond + edges[i], midnightSecond + edges[i + 1])) {
                return false;
            }
        }
        return true;
    }

    private int @Nullable [][] plainWeek(LocalDate date) {
        Set<DayOfWeek> days =
                requireNonNull(definition.weeks().floorEntry(date)).getValue();
        WeekHours hours = requireNonNull(definition.hours().floorEntry(date)).getValue();
        int[][] edges = new int[7][0];
        for (DayOfWeek day : days) {
            TradingHours regular = hours.on(day);
            int[] plain = regular == null ? null : regular.plainEdges();
            if (plain == null) {
                return null;
            }
            edges[day.getValue() - 1] = plain;
        }
        return edges;
    }

    /** If the market opens in the evening, the last evening belongs to a session that is not covered. */
    private long endSecond() {
        LocalDate uncovered = definition.range().last().plusDays(1);
        long end = SessionIndex.startOf(uncovered, definition.zone());
        TradingHours hours = definition.regularHours(uncovered);
        if (hours != null) {
            List<Session.Segment> segments =
                    definition.segments(hours.localOn(uncovered, definition.zone()), uncovered);
            end = Math.min(end, segments.get(0).open().getEpochSecond());
        }
        return end;
    }

    private static long dayOf(@Nullable LocalDate date) {
        return date == null ? Long.MAX_VALUE : date.toEpochDay();
    }
}
