package dev.escapement.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.LongStream;

/** An immutable market, with every open and close worked out ahead. */
final class FixedExchange extends FixedCalendar implements ExchangeCalendar {
    /** About eighteen hours, so a lookup passes only a few edges. */
    private static final int BUCKET_BITS = 16;

    private final long startSecond;
    private final long endSecond;

    /** Opens and closes in turn, in epoch seconds, and then a sentinel. */
    private final long[] edges;

    private final int[] firstEdgeOfBucket;

    FixedExchange(Definition definition) {
        super(definition);
        edges = edgesOf(definition);
        startSecond = Math.min(edges[0], startOf(definition.firstSessionDate()));
        // If the market opens in the evening, the last evening belongs to a session that is not covered.
        LocalDate uncovered = definition.range().last().plusDays(1);
        TradingHours lastHours = definition.regularHours(uncovered);
        endSecond = lastHours.opensTheDayBefore()
                ? lastHours.on(uncovered, zone()).open().getEpochSecond()
                : startOf(uncovered);
        firstEdgeOfBucket = new int[(int) ((endSecond - startSecond) >> BUCKET_BITS) + 1];
        int edge = 0;
        for (int bucket = 0; bucket < firstEdgeOfBucket.length; bucket++) {
            while (edges[edge] <= startSecond + ((long) bucket << BUCKET_BITS)) {
                edge++;
            }
            firstEdgeOfBucket[bucket] = edge;
        }
    }

    private long[] edgesOf(Definition definition) {
        LongStream.Builder all = LongStream.builder();
        Instant latest = Instant.MIN;
        for (LocalDate date = definition.firstSessionDate();
                definition.range().contains(date);
                date = date.plusDays(1)) {
            if (isBusinessDay(date)) {
                for (Session.Segment segment : definition.session(date).segments()) {
                    if (segment.open().isBefore(latest) || segment.close().isBefore(segment.open())) {
                        throw new IllegalArgumentException(
                                name() + " on " + date + ": trading from " + segment.open() + " to " + segment.close()
                                        + " overlaps the trading before it, or a clock change. Give the day special hours.");
                    }
                    all.add(segment.open().getEpochSecond()).add(segment.close().getEpochSecond());
                    latest = segment.close();
                }
            }
        }
        return all.add(Long.MAX_VALUE).build().toArray();
    }

    private long startOf(LocalDate date) {
        return date.atStartOfDay(zone()).toEpochSecond();
    }

    @Override
    public boolean isOpen(Instant instant) {
        long second = instant.getEpochSecond();
        if (second < startSecond || second >= endSecond) {
            throw outOfRange(instant, second >= endSecond);
        }
        int edge = firstEdgeOfBucket[(int) ((second - startSecond) >> BUCKET_BITS)];
        while (edges[edge] <= second) {
            edge++;
        }
        return (edge & 1) != 0;
    }

    @Override
    public Optional<Session> session(LocalDate date) {
        if (date.isBefore(firstSessionDate()) || date.isAfter(lastDate())) {
            throw outOfRange(date, date.isAfter(lastDate()));
        }
        return isBusinessDay(date) ? Optional.of(definition.session(date)) : Optional.empty();
    }

    @Override
    public Session currentOrNextSession(Instant instant) {
        if (instant.getEpochSecond() < startSecond || instant.getEpochSecond() >= endSecond) {
            throw outOfRange(instant, instant.getEpochSecond() >= endSecond);
        }
        LocalDate today = LocalDate.ofInstant(instant, zone());
        for (LocalDate date = today.isBefore(firstSessionDate()) ? firstSessionDate() : today;
                ;
                date = date.plusDays(1)) {
            Session session = session(date).orElse(null);
            if (session != null && session.close().isAfter(instant)) {
                return session;
            }
        }
    }

    @Override
    public ZoneId zone() {
        return definition.zone();
    }

    @Override
    public LocalDate firstSessionDate() {
        return definition.firstSessionDate();
    }

    private CalendarRangeException outOfRange(Object asked, boolean after) {
        return definition.outOfRange("the sessions of ", firstSessionDate(), asked, after);
    }
}
