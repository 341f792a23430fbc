package dev.escapement.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.escapement.schedule.durable.DurableScheduler;
import dev.escapement.timer.HashedWheelTimer;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.quartz.JobBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** The schedulers that keep their jobs in PostgreSQL, each at its default settings. */
public enum DurablePeer {
    ESCAPEMENT("Escapement") {
        @Override
        public AutoCloseable start(DataSource database, List<Instant> times, Consumer<Instant> task) {
            HashedWheelTimer timer = new HashedWheelTimer();
            DurableScheduler scheduler =
                    DurableScheduler.builder(timer, database).createTable().build();
            for (int i = 0; i < times.size(); i++) {
                // Daily, so that each run also plans and stores the next.
                scheduler
                        .scheduleWithRun(run -> task.accept(run.scheduledTime()))
                        .named("job " + i)
                        .at(times.get(i))
                        .repeatIndefinitely(Duration.ofDays(1))
                        .start();
            }
            return () -> {
                scheduler.close();
                timer.close();
            };
        }
    },
    DB_SCHEDULER("db-scheduler alone") {
        @Override
        public AutoCloseable start(DataSource database, List<Instant> times, Consumer<Instant> task) throws Exception {
            // For the table, which is the same.
            ESCAPEMENT.start(database, List.of(), task).close();
            var job = Tasks.oneTime("job")
                    .execute((instance, context) -> task.accept(context.getExecution().executionTime));
            var scheduler = com.github.kagkarlsson.scheduler.Scheduler.create(database, job)
                    .tableName("escapement_schedules")
                    .build();
            scheduler.start();
            IntStream.range(0, times.size())
                    .forEach(i -> scheduler.scheduleIfNotExists(job.instance("job " + i), times.get(i)));
            return scheduler::stop;
        }
    },
    QUARTZ("Quartz, JDBC store") {
        @Override
        @SuppressWarnings("JavaUtilDate") // Quartz's API.
        public AutoCloseable start(DataSource database, List<Instant> times, Consumer<Instant> task) throws Exception {
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement();
                    InputStream tables = requireNonNull(
                            JobBuilder.class.getResourceAsStream("impl/jdbcjobstore/tables_postgres.sql"))) {
                statement.execute(new String(tables.readAllBytes(), UTF_8));
            }
            DBConnectionManager.getInstance().addConnectionProvider("lab", new Connections(database));
            Properties settings = new Properties();
            Map.of(
                            "threadPool.threadCount",
                            "10",
                            "jobStore.class",
                            "org.quartz.impl.jdbcjobstore.JobStoreTX",
                            "jobStore.dataSource",
                            "lab",
                            "jobStore.driverDelegateClass",
                            "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate")
                    .forEach((key, value) -> settings.setProperty("org.quartz." + key, value));
            org.quartz.Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
            scheduler.setJobFactory((fired, owner) ->
                    context -> task.accept(context.getScheduledFireTime().toInstant()));
            scheduler.start();
            for (Instant time : times) {
                scheduler.scheduleJob(
                        JobBuilder.newJob(org.quartz.Job.class).build(),
                        TriggerBuilder.newTrigger()
                                .startAt(java.util.Date.from(time))
                                .build());
            }
            return () -> scheduler.shutdown(true);
        }
    };

    public final String label;

    DurablePeer(String label) {
        this.label = label;
    }

    /** Starts one replica, with a job for each time. The task is given its job's time. */
    public abstract AutoCloseable start(DataSource database, List<Instant> times, Consumer<Instant> task)
            throws Exception;

    private record Connections(DataSource database) implements ConnectionProvider {
        @Override
        public Connection getConnection() throws SQLException {
            return database.getConnection();
        }

        @Override
        public void initialize() {}

        @Override
        public void shutdown() {}
    }
}
