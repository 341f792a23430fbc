package dev.escapement.cli;

import dev.escapement.lab.FluentLateness;
import dev.escapement.lab.Lateness;
import dev.escapement.lab.LatenessTable;
import dev.escapement.lab.Outcome;
import dev.escapement.peers.Contestant;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Fire real timers through the fluent API, beside the JDK's scheduler; then replay a week.")
final class DemoCommand extends Subcommand {
    private static final Duration INTERVAL = Duration.ofMillis(2);

    @Option(names = "--runs", paramLabel = "COUNT", description = "Runs for each timer.")
    int runs = 1_000;

    @Override
    int run(PrintWriter out) {
        checkRange("--runs", runs, 1, 1_000_000);
        out.println("scheduler.scheduleWithRun(task).repeat(Duration.ofMillis(2), " + runs + ").aligned().start()");
        out.println();
        List<Outcome> outcomes = new ArrayList<>();
        for (Contestant contestant : List.of(Contestant.BUSY_SPIN, Contestant.DEFAULT, Contestant.JDK)) {
            ScheduledExecutorService executor = contestant.startExecutor();
            try {
                FluentLateness.warmUp(executor);
                Lateness lateness = Lateness.of(FluentLateness.measure(executor, INTERVAL, runs));
                outcomes.add(new Outcome(contestant.name(), contestant.label(), List.of(lateness), ""));
            } finally {
                executor.shutdownNow();
            }
        }
        out.print(LatenessTable.of(outcomes));
        out.println();
        ThanksgivingWeek.replay(out);
        return 0;
    }
}
