package dev.escapement.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Shows that a race can fail: one ordering or re-check is broken in a copy of the source, and Lincheck must notice. */
public final class BrokenOrdering {
    private BrokenOrdering() {}

    /** The test's {@code main} checks the race that it is given by name. */
    public static void isNoticed(
            Class<?> test, String race, String file, String pattern, String replacement, Path directory)
            throws IOException {
        Path original = Path.of("src/main/java/dev/escapement", file + ".java");
        String source = Files.readString(original);
        String broken = Pattern.compile(pattern, Pattern.DOTALL).matcher(source).replaceFirst(replacement);
        assertThat(broken).isNotEqualTo(source);
        String classPath = System.getProperty("java.class.path");
        Path copy = Files.writeString(directory.resolve(original.getFileName()), broken);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                "-d",
                                directory.toString(),
                                copy.toString()))
                .isZero();

        Forked checked = Forked.java(
                List.of(
                        "-Dinterleavings=3000",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        directory + File.pathSeparator + classPath),
                test,
                race);
        assertThat(checked.output()).contains("LincheckAssertionError");

        // A race that fails unbroken would prove nothing.
        assertThat(Forked.java(List.of("-XX:TieredStopAtLevel=1", "-cp", classPath), test, race)
                        .output())
                .doesNotContain("LincheckAssertionError");
    }
}
