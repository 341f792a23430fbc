package dev.escapement.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class CronRecipeTest {
    @Test
    void cronUtilsPlugsInAsARecurrence() {
        Replay replay = new Replay("2026-01-09T21:20:00.123Z");
        ZoneId newYork = Replay.NEW_YORK;

        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
        ExecutionTime cron = ExecutionTime.forCron(parser.parse("*/30 9-16 * * MON-FRI"));
        Recurrence halfHourly = after -> cron.nextExecution(
                        after.truncatedTo(ChronoUnit.SECONDS).atZone(newYork))
                .map(ZonedDateTime::toInstant);

        replay.schedule().following(halfHourly).start();
        replay.advanceTo("2026-01-12T14:00:00Z");
        replay.stepTo("2026-01-12T15:40:00Z");
        assertThat(replay.scheduled())
                .isEqualTo(Replay.instants("2026-01-09T21:30:00Z", "2026-01-12T14:00:00Z", "2026-01-12T15:30:00Z"));
        assertThat(replay.skipped()).containsExactly("2 MISSED 2026-01-12T14:30:00Z");
    }
}
