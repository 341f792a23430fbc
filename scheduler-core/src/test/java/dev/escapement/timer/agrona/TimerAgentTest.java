package dev.escapement.timer.agrona;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Forked;
import dev.escapement.timer.PolledTimer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.CachedNanoClock;
import org.agrona.concurrent.CompositeAgent;
import org.agrona.concurrent.SleepingIdleStrategy;
import org.agrona.concurrent.SystemNanoClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

class TimerAgentTest {
    private final Queue<Throwable> errors = new ConcurrentLinkedQueue<>();

    @Test
    void aRunnerRunsTasksOnItsThreadAndClosesTheTimer() throws Exception {
        TimerAgent agent = new TimerAgent(SystemNanoClock.INSTANCE);
        try (AgentRunner runner = new AgentRunner(new SleepingIdleStrategy(50_000), errors::add, null, agent)) {
            Thread thread = AgentRunner.startOnThread(runner);
            assertThat(agent.timer()
                            .schedule(Thread::currentThread, 1, MILLISECONDS)
                            .get())
                    .isSameAs(thread);
        }
        assertThat(agent.timer().isTerminated()).isTrue();
        assertThat(errors).isEmpty();
    }

    @Test
    void anInvokerDrivesACompositeOnACachedClock() {
        CachedNanoClock clock = new CachedNanoClock();
        Agent ticking = new Agent() {
            @Override
            public int doWork() {
                clock.advance(10);
                return 0;
            }

            @Override
            public String roleName() {
                return "clock";
            }
        };
        TimerAgent agent =
                new TimerAgent(PolledTimer.builder().clock(clock::nanoTime).build(), 2);
        IntStream.range(0, 3).forEach(number -> agent.timer().newAlarm(() -> {}).setAt(20));
        try (AgentInvoker invoker = new AgentInvoker(errors::add, null, new CompositeAgent(ticking, agent))) {
            invoker.start();
            assertThat(IntStream.generate(invoker::invoke).limit(4)).containsExactly(0, 2, 1, 0);
        }
        assertThat(errors).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void coreWorksWithoutAgrona(boolean modular, @TempDir Path directory) throws Exception {
        Path program = Files.writeString(directory.resolve("Plain.java"), """
                public class Plain {
                    public static void main(String[] arguments) throws Exception {
                        try (var timer = new dev.escapement.timer.HashedWheelTimer()) {
                            System.out.println(timer.submit(() -> "ran in " + timer.getClass().getModule().getName()).get());
                        }
                    }
                }
                """);
        String path = Path.of(PolledTimer.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                + File.pathSeparator
                + Path.of(Logger.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
        List<String> options =
                modular ? List.of("-p", path, "--add-modules", "dev.escapement.core") : List.of("-cp", path);
        assertThat(Forked.run(Stream.of(List.of(Forked.JAVA), options, List.of(program.toString()))
                                .flatMap(List::stream)
                                .toList())
                        .success())
                .contains("ran in " + (modular ? "dev.escapement.core" : "null"));
    }
}
