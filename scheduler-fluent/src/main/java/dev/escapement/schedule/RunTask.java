package dev.escapement.schedule;

/** A task that is told which run it is in. */
@FunctionalInterface
public interface RunTask {
    /**
     * Does the work of one run.
     *
     * @param run its number and its scheduled time
     * @throws Exception which is reported, and does not end the schedule
     */
    void run(Run run) throws Exception;
}
