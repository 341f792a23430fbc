/** Fluent schedules and exchange calendars. */
module dev.escapement.fluent {
    requires transitive dev.escapement.core;
    requires org.slf4j;
    requires static org.jspecify;

    exports dev.escapement.schedule;
}
