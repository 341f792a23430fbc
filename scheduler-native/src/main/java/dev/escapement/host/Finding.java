package dev.escapement.host;

/** One thing that {@link HostCheck} looked at. Immutable. */
public final class Finding {
    /** How much it matters, least first. */
    public enum Severity {
        /** Nothing to do. */
        OK,
        /** The host does not say. */
        UNKNOWN,
        /** It adds to the tail of latency. */
        ADVICE,
        /** It can stall a timer for milliseconds, or slow the whole service. */
        SERIOUS
    }

    private final String topic;
    private final Severity severity;
    private final String seen;
    private final String why;
    private final String fix;

    Finding(String topic, Severity severity, String seen, String why, String fix) {
        boolean problem = severity.compareTo(Severity.ADVICE) >= 0;
        this.topic = topic;
        this.severity = severity;
        this.seen = seen;
        this.why = problem ? why : "";
        this.fix = problem ? fix : "";
    }

    static Finding unknown(String topic) {
        return new Finding(topic, Severity.UNKNOWN, "the host does not say", "", "");
    }

    static Finding adviceIf(boolean problem, String topic, String seen, String why, String fix) {
        return new Finding(topic, problem ? Severity.ADVICE : Severity.OK, seen, why, fix);
    }

    static Finding seriousIf(boolean problem, String topic, String seen, String why, String fix) {
        return new Finding(topic, problem ? Severity.SERIOUS : Severity.OK, seen, why, fix);
    }

    /** {@return a stable name for what was checked, such as {@code cpu-request}} */
    public String topic() {
        return topic;
    }

    /** {@return how much it matters} */
    public Severity severity() {
        return severity;
    }

    /** {@return what was seen} */
    public String seen() {
        return seen;
    }

    /** {@return why it hurts; empty if it is no problem} */
    public String why() {
        return why;
    }

    /** {@return what to do; empty if it is no problem} */
    public String fix() {
        return fix;
    }

    @Override
    public String toString() {
        return severity + " " + topic + ": " + seen + "." + (why.isEmpty() ? "" : " " + why + " " + fix);
    }
}
