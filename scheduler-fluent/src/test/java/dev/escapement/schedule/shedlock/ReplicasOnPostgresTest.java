package dev.escapement.schedule.shedlock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Skip;
import dev.escapement.testing.Eventually;
import dev.escapement.testing.Forked;
import dev.escapement.timer.HashedWheelTimer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import net.javacrumbs.shedlock.provider.jdbc.JdbcLockProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** Three JVMs, in zones 25 hours apart, on a database of the test's own. {@code tools/check-replicas} sets it up. */
@EnabledIfSystemProperty(named = "postgres.url", matches = "jdbc:.+")
class ReplicasOnPostgresTest {
    private static final List<String> ZONES = List.of("UTC", "Pacific/Pago_Pago", "Pacific/Kiritimati");

    @TempDir
    Path directory;

    private static PGSimpleDataSource store(String url) {
        PGSimpleDataSource store = new PGSimpleDataSource();
        store.setURL(url);
        store.setSocketTimeout(5);
        return store;
    }

    static final class Replica {
        private Replica() {}

        public static void main(String[] arguments) {
            new ScheduledExecutorServiceScheduler(new HashedWheelTimer())
                    .scheduleWithRun(run -> System.out.println("RAN " + run.scheduledTime()))
                    .named("job")
                    .repeatIndefinitely(Duration.ofMillis(100))
                    .aligned()
                    .until(Instant.now().plusSeconds(150))
                    .withExecutor(Executors.newSingleThreadExecutor())
                    .claimedBy(ShedLockClaim.of(new JdbcLockProvider(store(arguments[0])), Duration.ofMinutes(1)))
                    .withExecutionListener(new ExecutionListener() {
                        @Override
                        public void onSkip(Skip skip) {
                            System.out.println(skip.reason() + " " + skip.scheduledTime());
                        }
                    })
                    .start()
                    .completion()
                    .join();
            System.exit(0);
        }
    }

    private List<String> lines(String word, Integer... replicas) {
        List<String> found = new ArrayList<>();
        for (int replica : replicas) {
            try {
                Files.readAllLines(directory.resolve(replica + ".log")).stream()
                        .filter(line -> line.matches(word + " .*Z"))
                        .forEach(found::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return found;
    }

    private void awaitMoreRunsOnTheSurvivors() {
        int runs = lines("RAN", 1, 2).size();
        int skips = lines("CLAIMED_ELSEWHERE", 1, 2).size();
        Eventually.until(() -> lines("RAN", 1, 2).size() >= runs + 15
                && lines("CLAIMED_ELSEWHERE", 1, 2).size() > skips);
    }

    private static void database(String action) {
        Forked.run(List.of("sh", "-c", System.getProperty("postgres.control") + " " + action))
                .success();
    }

    @Test
    void noOccurrenceRunsTwiceThroughAKillAndARestart() throws Exception {
        String url = System.getProperty("postgres.url");
        ShedLockClaimTest.createTable(store(url));
        List<Process> replicas = new ArrayList<>();
        try {
            for (int i = 0; i < 3; i++) {
                replicas.add(new ProcessBuilder(
                                Forked.javaCommand(List.of("-Duser.timezone=" + ZONES.get(i)), Replica.class, url))
                        .redirectErrorStream(true)
                        .redirectOutput(directory.resolve(i + ".log").toFile())
                        .start());
            }
            Eventually.until(() -> IntStream.range(0, 3)
                    .allMatch(
                            replica -> lines("(RAN|CLAIMED_ELSEWHERE)", replica).size() >= 10));
            replicas.get(0).destroyForcibly().waitFor();
            awaitMoreRunsOnTheSurvivors();

            database("stop -m immediate");
            Eventually.until(() -> !lines("CLAIM_FAILED", 1).isEmpty()
                    && !lines("CLAIM_FAILED", 2).isEmpty());
            database("start");
            awaitMoreRunsOnTheSurvivors();
        } finally {
            replicas.forEach(Process::destroyForcibly);
        }
        assertThat(lines("RAN", 0, 1, 2)).hasSizeGreaterThanOrEqualTo(30).doesNotHaveDuplicates();
    }
}
