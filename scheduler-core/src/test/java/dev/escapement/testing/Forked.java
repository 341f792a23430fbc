package dev.escapement.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The result of a program run in a process of its own. Standard error is part of the output. */
public record Forked(int exitCode, String output) {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** Runs a class of the tests in a JVM with the given options. */
    public static Forked java(List<String> options, Class<?> main, String... arguments) {
        return run(javaCommand(options, main, arguments));
    }

    public static List<String> javaCommand(List<String> options, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return command;
    }

    public static Forked run(List<String> command) {
        try {
            Path log = Files.createTempFile("forked", ".log");
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                boolean ended = process.waitFor(110, SECONDS);
                String output = new String(Files.readAllBytes(log), UTF_8);
                assertThat(ended)
                        .as("%s ended; it printed: %s", command, output)
                        .isTrue();
                return new Forked(process.exitValue(), output);
            } finally {
                process.destroyForcibly();
                Files.delete(log);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The output of a program that must have succeeded. */
    public String success() {
        assertThat(exitCode).as(output).isZero();
        return output;
    }
}
