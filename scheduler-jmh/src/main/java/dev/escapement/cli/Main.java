package dev.escapement.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. Arguments that do not begin with a command are JMH's, so this is a standard benchmarks.jar too. */
@Command(
        name = "./run",
        description = "Escapement's demo, tools and benchmarks.",
        scope = CommandLine.ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {
            DemoCommand.class,
            PreviewCommand.class,
            CalendarCommand.class,
            HostCommand.class,
            WhyCommand.class,
            JmhCommand.class,
            LatencyCommand.class,
            ClocksCommand.class,
            JitterCommand.class,
            DurableCommand.class,
            ReportCommand.class,
            SoakCommand.class
        })
public final class Main {
    @Option(names = "--help", usageHelp = true, scope = CommandLine.ScopeType.INHERIT, description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // UTF-8 whatever the locale, or a redirected holiday file would lose its names.
        System.exit(
                commandLine().setOut(new PrintWriter(System.out, true, UTF_8)).execute(withCommand(arguments)));
    }

    static CommandLine commandLine() {
        CommandLine line = new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, arguments) ->
                        complain(mistake.getCommandLine(), mistake.getMessage() + " (see --help)", 2))
                .setExecutionExceptionHandler((failure, command, parsed) -> complain(command, describe(failure), 1));
        requireNonNull(line.getSubcommands().get("jmh")).setUnmatchedOptionsArePositionalParams(true);
        return line;
    }

    /** JMH's arguments begin with one of its flags or with the name of a benchmark, which has a capital. */
    static String[] withCommand(String[] arguments) {
        if (arguments.length == 0) {
            return new String[] {"--help"};
        }
        boolean forJmh = !arguments[0].matches("--help|[a-z]+");
        return forJmh ? Stream.concat(Stream.of("jmh"), Stream.of(arguments)).toArray(String[]::new) : arguments;
    }

    private static String describe(Exception failure) {
        boolean selfExplaining =
                failure.getMessage() != null && !(failure instanceof java.nio.file.FileSystemException);
        return selfExplaining ? requireNonNull(failure.getMessage()) : failure.toString();
    }

    private static int complain(CommandLine command, String message, int exitCode) {
        command.getErr().println(message.replaceAll("\\s*\\R\\s*", " "));
        command.getErr().flush();
        return exitCode;
    }
}
