package dev.escapement.calendar;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The local times of a session, to the second. Immutable. Times that are out of order throw
 * {@link IllegalArgumentException}.
 */
public final class TradingHours {
    private static final int DAY_SECONDS = 86_400;

    /** Opens and closes in turn, as seconds from the midnight that begins the session's date. */
    private final List<Integer> edges;

    private TradingHours(List<Integer> edges) {
        this.edges = List.copyOf(edges);
        for (int i = 1; i < edges.size(); i++) {
            if (edges.get(i) <= edges.get(i - 1)) {
                throw new IllegalArgumentException(
                        "The times in " + this + " are out of order. Breaks must lie inside the"
                                + " session and apart; for a session that opens the day before, use fromEveningBefore.");
            }
        }
    }

    /**
     * Makes hours within one day.
     *
     * @param open included
     * @param close not included; midnight means the end of the day
     * @return the hours
     */
    public static TradingHours of(LocalTime open, LocalTime close) {
        return new TradingHours(
                List.of(seconds(open), close.equals(LocalTime.MIDNIGHT) ? DAY_SECONDS : seconds(close)));
    }

    /**
     * Makes hours that begin on the day before the session's date.
     *
     * @param open on the day before
     * @param close on the session's date, no later in the day than {@code open}
     * @return the hours
     */
    public static TradingHours fromEveningBefore(LocalTime open, LocalTime close) {
        if (close.isAfter(open)) {
            throw new IllegalArgumentException(
                    "From " + open + " on the day before until " + close + " is over 24 hours. Use TradingHours.of.");
        }
        return new TradingHours(List.of(seconds(open) - DAY_SECONDS, seconds(close)));
    }

    /**
     * Adds a break.
     *
     * @param start when trading stops
     * @param end when it resumes
     * @return a copy with the break
     */
    public TradingHours withBreak(LocalTime start, LocalTime end) {
        int position = 1;
        while (position < edges.size() - 1 && edges.get(position) < place(start)) {
            position += 2;
        }
        List<Integer> longer = new ArrayList<>(edges);
        longer.addAll(position, List.of(place(start), place(end)));
        return new TradingHours(longer);
    }

    /** For a file's two times, where an open that is not the earlier must be on the day before. */
    static TradingHours between(LocalTime open, LocalTime close) {
        return open.isBefore(close) || open.equals(LocalTime.MIDNIGHT)
                ? of(open, close)
                : fromEveningBefore(open, close);
    }

    /** Cut short at either end. A time that falls in a break moves to the break's edge. */
    TradingHours cut(@Nullable LocalTime lateOpen, @Nullable LocalTime earlyClose) {
        int from = lateOpen == null ? first() : place(lateOpen);
        int until = earlyClose == null || earlyClose.equals(timeOf(last())) ? last() : place(earlyClose);
        List<Integer> kept = new ArrayList<>();
        for (int i = 0; i < edges.size(); i += 2) {
            int open = Math.max(from, edges.get(i));
            int close = Math.min(until, edges.get(i + 1));
            if (open < close) {
                kept.addAll(List.of(open, close));
            }
        }
        if (from < first() || until > last() || kept.isEmpty()) {
            throw new IllegalArgumentException(
                    timeOf(from) + "-" + timeOf(until) + " is not a part of the regular hours, " + this
                            + ". Longer hours need the builder's specialHours, and a day with none is a holiday.");
        }
        return new TradingHours(kept);
    }

    LocalTime open() {
        return timeOf(first());
    }

    LocalTime close() {
        return timeOf(last());
    }

    boolean opensTheDayBefore() {
        return first() < 0;
    }

    Session on(LocalDate date, ZoneId zone) {
        LocalDateTime midnight = date.atStartOfDay();
        List<Session.Segment> segments = new ArrayList<>();
        for (int i = 0; i < edges.size(); i += 2) {
            segments.add(new Session.Segment(
                    midnight.plusSeconds(edges.get(i)).atZone(zone).toInstant(),
                    midnight.plusSeconds(edges.get(i + 1)).atZone(zone).toInstant()));
        }
        return new Session(date, segments);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        for (int i = 0; i < edges.size(); i += 2) {
            text.add(timeOf(edges.get(i)) + "-" + timeOf(edges.get(i + 1)));
        }
        return text.toString();
    }

    private int first() {
        return edges.get(0);
    }

    private int last() {
        return edges.get(edges.size() - 1);
    }

    /** A time of day within these hours, which is on the day before if it is past their close. */
    private int place(LocalTime time) {
        int seconds = seconds(time);
        return opensTheDayBefore() && seconds - DAY_SECONDS >= first() ? seconds - DAY_SECONDS : seconds;
    }

    private static int seconds(LocalTime time) {
        if (time.toNanoOfDay() % 1_000_000_000 != 0) {
            throw new IllegalArgumentException("Trading hours are in whole seconds, but one time was " + time);
        }
        return time.toSecondOfDay();
    }

    private static LocalTime timeOf(int edge) {
        return LocalTime.ofSecondOfDay(Math.floorMod(edge, DAY_SECONDS));
    }
}
