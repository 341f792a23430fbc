/** Fluent schedules and exchange calendars. */
module dev.escapement.fluent {
    requires transitive dev.escapement.core;
    requires de.siegmar.fastcsv;
    requires org.slf4j;
    requires static ical4j.core;
    requires static org.jspecify;

    exports dev.escapement.calendar;
    exports dev.escapement.schedule;
}
