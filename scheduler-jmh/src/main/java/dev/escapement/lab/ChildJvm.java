package dev.escapement.lab;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class of this jar in a fresh JVM. */
public final class ChildJvm {
    /** A heap that is mapped before the start, so that no contestant meets a page fault of the heap's. */
    public static final List<String> OPTIONS =
            List.of("-Xms2g", "-Xmx2g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch", "--enable-native-access=ALL-UNNAMED");

    private ChildJvm() {}

    /** Returns what it printed. If it fails, the exception's message is its last line. */
    public static String run(Class<?> main, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        Thread reaper = new Thread(child::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(reaper);
        try (InputStream printed = child.getInputStream()) {
            String output = new String(printed.readAllBytes(), Charset.defaultCharset());
            if (child.waitFor() != 0) {
                throw new IOException(
                        output.lines().reduce("exit status " + child.exitValue(), (earlier, later) -> later));
            }
            return output;
        } finally {
            child.destroyForcibly();
            Runtime.getRuntime().removeShutdownHook(reaper);
        }
    }
}
