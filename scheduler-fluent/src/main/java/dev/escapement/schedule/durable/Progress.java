package dev.escapement.schedule.durable;

import static java.util.Objects.requireNonNull;

import dev.escapement.schedule.plan.Occurrence;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a schedule has got: the data in its row, which docs/durable.md defines. It says what is done, and not what the
 * schedule is, so replicas whose plans differ can share it. Only the step that has picked the row changes a copy.
 */
final class Progress {
    static final int RECENT_RUNS = 32;

    private static final String HEADER = "escapement 1";

    /** When the row was made. No run is owed from before. */
    final Instant since;

    /** Rises with each change, so that the newer of two copies can be told. */
    long revision;

    long runs;

    /** The last occurrence that was run or skipped. */
    @Nullable
    Instant last;

    @Nullable
    LocalDate lastSession;

    /** The next, by the plan of the replica that wrote {@link #last}, or made the row. */
    @Nullable
    Instant due;

    /** The next occurrence has been chosen from several that were overdue, so no later one takes its place. */
    boolean chosen;

    /** A replica began the next step, and did not finish it. */
    boolean begun;

    @Nullable
    StoredRun retry;

    int retryAttempt;
    Instant retryTime = Instant.EPOCH;

    @Nullable
    Instant paused;

    @Nullable
    Instant resumed;

    /** How many runs are over for good, and the latest of them, for the schedules that come after this one. */
    long finished;

    final List<StoredRun> recent = new ArrayList<>();

    /** How many of its predecessor's finished runs it has dealt with. */
    long followed;

    /** The {@link #identity} of the row that it counts. */
    @Nullable
    String follows;

    Progress(Instant since) {
        this.since = since;
    }

    static Progress parse(String text) {
        if (!text.startsWith(HEADER + "\n")) {
            throw new IllegalStateException("The row does not begin with \"" + HEADER
                    + "\". If a later release wrote it, upgrade this replica.");
        }
        Map<String, String> values = new HashMap<>();
        text.lines()
                .skip(1)
                .map(line -> line.split("=", 2))
                .filter(sides -> sides.length == 2)
                .forEach(sides -> values.put(sides[0], sides[1]));
        Progress progress =
                new Progress(Instant.parse(requireNonNull(values.get("since"), "The row has no line for since")));
        progress.revision = count(values, "revision");
        progress.runs = count(values, "runs");
        progress.last = instant(values, "last");
        progress.lastSession = values.containsKey("session") ? LocalDate.parse(values.get("session")) : null;
        progress.due = instant(values, "due");
        progress.chosen = values.containsKey("chosen");
        progress.begun = values.containsKey("begun");
        if (values.containsKey("retry")) {
            String[] parts = values.get("retry").split(" ", -1);
            progress.retry = StoredRun.parse(parts[0]);
            progress.retryAttempt = Integer.parseInt(parts[1]);
            progress.retryTime = Instant.parse(parts[2]);
        }
        progress.paused = instant(values, "paused");
        progress.resumed = instant(values, "resumed");
        progress.finished = count(values, "finished");
        Stream.of(values.getOrDefault("recent", "").split(" ", -1))
                .filter(run -> !run.isEmpty())
                .map(StoredRun::parse)
                .forEach(progress.recent::add);
        progress.followed = count(values, "followed");
        progress.follows = values.get("follows");
        return progress;
    }

    void passed(Occurrence occurrence) {
        last = occurrence.time();
        lastSession = occurrence.session() == null ? null : occurrence.session().date();
    }

    /** Tells a schedule's row from any other, and from one that has been made again. */
    String identity(String name) {
        return since + " " + name;
    }

    void finish(StoredRun run) {
        finished++;
        recent.add(run);
        recent.subList(0, Math.max(0, recent.size() - RECENT_RUNS)).clear();
    }

    boolean isPaused() {
        return paused != null && resumed == null;
    }

    /** Whether it is paused, or was when a run fell due. */
    boolean pauseSkips(Instant time) {
        return paused != null && (resumed == null || (!time.isBefore(paused) && time.isBefore(resumed)));
    }

    /** A row that has been deleted and made again is newer than any copy of the old one. */
    boolean isNewerThan(Progress other) {
        return since.equals(other.since) ? revision > other.revision : since.isAfter(other.since);
    }

    Progress copy() {
        return parse(toString());
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(HEADER + "\n");
        add(text, "since", since);
        add(text, "revision", revision);
        add(text, "runs", runs);
        add(text, "last", last);
        add(text, "session", lastSession);
        add(text, "due", due);
        add(text, "chosen", chosen ? "true" : null);
        add(text, "begun", begun ? "true" : null);
        add(text, "retry", retry == null ? null : retry + " " + retryAttempt + " " + retryTime);
        add(text, "paused", paused);
        add(text, "resumed", resumed);
        add(text, "finished", finished);
        add(text, "recent", recent.stream().map(StoredRun::toString).collect(Collectors.joining(" ")));
        add(text, "followed", followed);
        add(text, "follows", follows);
        return text.toString();
    }

    private static void add(StringBuilder text, String key, @Nullable Object value) {
        if (value != null) {
            text.append(key).append('=').append(value).append('\n');
        }
    }

    private static long count(Map<String, String> values, String key) {
        return Long.parseLong(values.getOrDefault(key, "0"));
    }

    private static @Nullable Instant instant(Map<String, String> values, String key) {
        return values.containsKey(key) ? Instant.parse(values.get(key)) : null;
    }
}
