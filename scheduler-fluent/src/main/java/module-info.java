/** Fluent schedules and exchange calendars. */
@SuppressWarnings("requires-automatic") // ShedLock has no descriptor. It is optional, so jlink does not need it.
module dev.escapement.fluent {
    requires transitive dev.escapement.core;
    requires com.github.albfernandez.juniversalchardet;
    requires de.siegmar.fastcsv;
    requires org.slf4j;
    requires static ical4j.core;
    requires static jdk.jfr;
    requires static net.javacrumbs.shedlock.core;
    requires static org.jspecify;

    exports dev.escapement.calendar;
    exports dev.escapement.schedule;
    exports dev.escapement.schedule.shedlock;
}
