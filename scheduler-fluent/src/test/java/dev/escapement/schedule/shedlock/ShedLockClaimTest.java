package dev.escapement.schedule.shedlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.escapement.schedule.ExecutionListener;
import dev.escapement.schedule.LateRuns;
import dev.escapement.schedule.RunClaim;
import dev.escapement.schedule.Schedule;
import dev.escapement.schedule.ScheduledExecutorServiceScheduler;
import dev.escapement.schedule.Scheduler;
import dev.escapement.schedule.Skip;
import dev.escapement.testing.CapturedLog;
import dev.escapement.testing.Eventually;
import dev.escapement.timer.HashedWheelTimer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbc.JdbcLockProvider;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShedLockClaimTest {
    private static final Duration WINDOW = Duration.ofHours(1);

    private final JdbcDataSource store = new JdbcDataSource();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final HashedWheelTimer timer = new HashedWheelTimer();
    private final Scheduler scheduler = new ScheduledExecutorServiceScheduler(timer);
    private final Queue<Skip> skips = new ConcurrentLinkedQueue<>();
    private final Queue<Instant> runs = new ConcurrentLinkedQueue<>();

    static void createTable(DataSource store) throws SQLException {
        try (Connection connection = store.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE IF NOT EXISTS shedlock (name VARCHAR(64) PRIMARY KEY, lock_until TIMESTAMP NOT NULL, locked_at TIMESTAMP NOT NULL, locked_by VARCHAR(255) NOT NULL)");
        }
    }

    @BeforeEach
    void createStore() throws SQLException {
        store.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        createTable(store);
    }

    @AfterEach
    void stop() {
        timer.close();
        pool.shutdown();
    }

    private Schedule<Void> replica(LockProvider provider) {
        return scheduler
                .scheduleWithRun(run -> runs.add(run.scheduledTime()))
                .named("end-of-day")
                .withExecutor(pool)
                .claimedBy(ShedLockClaim.of(provider, WINDOW))
                .withExecutionListener(new ExecutionListener() {
                    @Override
                    public void onSkip(Skip skip) {
                        skips.add(skip);
                    }
                });
    }

    @Test
    void eachOccurrenceRunsOnOneReplicaAndTheOthersSaySo() {
        Instant first = Instant.now();
        Stream.generate(() -> replica(new JdbcLockProvider(store))
                        .at(first)
                        .repeatIndefinitely(Duration.ofMillis(5))
                        .whenLate(LateRuns.catchUp())
                        .until(first.plusMillis(95))
                        .start())
                .limit(3)
                .toList()
                .forEach(handle -> handle.completion().join());
        assertThat(runs).hasSize(20).doesNotHaveDuplicates();
        assertThat(skips).hasSize(40).extracting(Skip::reason).containsOnly(Skip.Reason.CLAIMED_ELSEWHERE);
    }

    @Test
    void withTheStoreUnreachableTheRunIsSkippedAndReported() {
        store.setURL("jdbc:h2:mem:absent;IFEXISTS=TRUE");
        replica(new JdbcLockProvider(store))
                .at(Instant.now())
                .start()
                .completion()
                .join();
        assertThat(runs).isEmpty();
        assertThat(skips)
                .singleElement()
                .matches(skip -> skip.reason() == Skip.Reason.CLAIM_FAILED
                        && skip.cause().isPresent());
    }

    @Test
    void aClaimThatHangsDoesNotHoldUpTheTimer() throws Exception {
        CountDownLatch claiming = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        replica(configuration -> {
                    claiming.countDown();
                    Eventually.await(release);
                    return Optional.empty();
                })
                .at(Instant.now())
                .start();
        claiming.await();
        assertThat(timer.submit(release::getCount).get()).isEqualTo(1);
        release.countDown();
    }

    @Test
    void aClaimLaterThanItsWindowIsRefused() {
        RunClaim claim = ShedLockClaim.of(new JdbcLockProvider(store), WINDOW);
        assertThatThrownBy(
                        () -> claim.tryClaim("job", Instant.now().minus(WINDOW).minusSeconds(1)))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void lockNamesAreFixedAndFitTheStoreHoweverLongTheSchedulesName() throws Exception {
        List<String> names = new ArrayList<>();
        RunClaim claim = ShedLockClaim.of(
                lock -> {
                    names.add(lock.getName());
                    return Optional.empty();
                },
                WINDOW);
        Instant due = Instant.parse("2999-01-01T00:00:00.123456789Z");
        claim.tryClaim("x".repeat(33), due);
        claim.tryClaim("x".repeat(34), due);
        claim.tryClaim("x".repeat(35), due);
        assertThat(names)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.length() <= 64)
                .startsWith("x".repeat(33) + "@" + due, "07e932fcd78338deab1d20a49ed80c39@" + due);
    }

    @Test
    void aScheduleThatReplicasCannotAgreeOnIsRefused() {
        RunClaim always = (name, time) -> true;
        assertThatThrownBy(replica(new JdbcLockProvider(store)).repeatIndefinitely(WINDOW)::start)
                .hasMessageContaining("same instants");
        assertThatThrownBy(
                        replica(new JdbcLockProvider(store)).at(LocalTime.NOON).repeatIndefinitely(Duration.ofDays(2))
                                ::start)
                .hasMessageContaining("same instants");
        assertThatThrownBy(scheduler.schedule(() -> {}).at(LocalTime.NOON).claimedBy(always)::start)
                .hasMessageContaining("named(...)");
        assertThatThrownBy(scheduler
                        .schedule(() -> {})
                        .named("x")
                        .at(LocalTime.NOON)
                        .claimedBy(always)::start)
                .hasMessageContaining("withExecutor(...)");
    }

    @Test
    void aClaimIsJudgedBeforeAndAfterTheStoreAnswersAndItsLockIsReleased() {
        Instant due = Instant.now();
        AtomicInteger unlocks = new AtomicInteger();
        RunClaim stalling = ShedLockClaim.of(
                lock -> {
                    ClockProvider.setClock(Clock.fixed(due.plus(WINDOW).plusMillis(1), ZoneOffset.UTC));
                    return Optional.of(unlocks::incrementAndGet);
                },
                WINDOW);
        try {
            assertThatThrownBy(() -> stalling.tryClaim("job", due)).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(() -> stalling.tryClaim("job", due)).isInstanceOf(TimeoutException.class);
        } finally {
            ClockProvider.setClock(Clock.systemUTC());
        }
        assertThat(unlocks).as("the second never reached the store").hasValue(1);
    }

    @Test
    void theWindowIsFromASecondToAYear() {
        LockProvider none = lock -> Optional.empty();
        assertThat(List.of(ShedLockClaim.of(none, Duration.ofSeconds(1)), ShedLockClaim.of(none, Duration.ofDays(366))))
                .hasSize(2);
        assertThatThrownBy(() -> ShedLockClaim.of(none, Duration.ofMillis(999))).hasMessageContaining("PT0.999S");
        assertThatThrownBy(() -> ShedLockClaim.of(none, Duration.ofDays(367))).hasMessageContaining("PT8808H");
    }

    @Test
    void aClaimThatIsWonHasItsRunEvenIfTheUnlockFails() {
        replica(lock -> Optional.of(() -> {
                    throw new IllegalStateException("store down");
                }))
                .at(Instant.now())
                .start()
                .completion()
                .join();
        assertThat(runs).hasSize(1);
    }

    @Test
    void lockNamesCanBeMapped() throws Exception {
        List<String> names = new ArrayList<>();
        LockProvider provider = lock -> {
            names.add(lock.getName());
            return Optional.empty();
        };
        ShedLockClaim.of(provider, WINDOW, name -> name.replaceAll("[@:]", "_"))
                .tryClaim("job", Instant.parse("2999-01-01T00:00:00Z"));
        assertThat(names).containsExactly("job_2999-01-01T00_00_00Z");
    }

    @Test
    void resumingWithOverdueRunsPointsToTheDurableScheduler() {
        try (CapturedLog log = new CapturedLog()) {
            replica(new JdbcLockProvider(store))
                    .at(LocalTime.NOON)
                    .resumeFrom(Instant.now().minus(Duration.ofDays(5)))
                    .whenLate(LateRuns.catchUp())
                    .start();
            assertThat(log.text()).contains("end-of-day resumes", "DurableScheduler");
        }
    }
}
