package dev.escapement.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Forked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class BuildScriptTest {
    @ParameterizedTest
    @CsvSource({"false, 0, [WARNING] Left out", "true, 1, is required"})
    void aCompilerThatFailsCostsOnlyTheLibraryUnlessThatIsRequired(
            boolean required, int exitCode, String message, @TempDir Path directory) throws IOException {
        Path compiler = Files.writeString(
                directory.resolve("gcc"), "#!/bin/sh\necho 'fatal error: no such header' >&2\nexit 1\n");
        assertThat(compiler.toFile().setExecutable(true)).isTrue();
        Forked build = Forked.run(List.of(
                "env",
                "PATH=" + directory + ":" + System.getenv("PATH"),
                "sh",
                "src/main/c/build.sh",
                System.getProperty("java.home"),
                directory.toString(),
                String.valueOf(required)));
        assertThat(build.exitCode()).isEqualTo(exitCode);
        assertThat(build.output()).contains("no such header", message);
    }
}
