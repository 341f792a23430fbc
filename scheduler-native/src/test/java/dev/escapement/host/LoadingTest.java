package dev.escapement.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.escapement.testing.Forked;
import dev.escapement.timer.HashedWheelTimer;
import dev.escapement.timer.WaitStrategy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadingTest {
    private static final String ACCESS = "--enable-native-access=ALL-UNNAMED";

    static final class UsesEverything {
        private UsesEverything() {}

        public static void main(String[] arguments) throws Exception {
            TscWaitStrategy.createOrElse(WaitStrategy.park());
            WaitStrategy strategy = TscWaitStrategy.createOrElse(WaitStrategy.park());
            int cpu = TscWaitStrategy.isSupported()
                    ? Placement.ofCurrentThread().cpus().last()
                    : 0;
            try (HashedWheelTimer timer = HashedWheelTimer.builder()
                    .waitStrategy(strategy)
                    .threadFactory(PinnedThreadFactory.onCpus(cpu).bestEffort())
                    .build()) {
                System.out.println(timer.schedule(() -> "ran on " + strategy, 1, MILLISECONDS)
                        .get());
            }
            TscWaitStrategy.create();
        }
    }

    private static Forked runWith(String... options) {
        return Forked.java(Stream.concat(Stream.of(ACCESS), Stream.of(options)).toList(), UsesEverything.class);
    }

    @Test
    void itIsCleanUnderTheJniCheckerAndLeavesNoFile(@TempDir Path directory) {
        assumeTrue(TscWaitStrategy.isSupported());
        assertThat(runWith("-Xcheck:jni", "-Descapement.native.tmpdir=" + directory)
                        .success())
                .contains("ran on tsc")
                .doesNotContainIgnoringCase("warning");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aPreinstalledLibraryNeedsNoTemporaryDirectory() {
        assumeTrue(TscWaitStrategy.isSupported());
        String library = "target/classes/dev/escapement/host/jni/linux-"
                + System.getProperty("os.arch").replace("amd64", "x86_64") + "/libescapement.so";
        assertThat(runWith("-Descapement.native.tmpdir=/absent", "-Descapement.native.library=" + library)
                        .success())
                .contains("ran on tsc");
    }

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({
        "-Dos.name=Plan9,needs Linux",
        "-Dos.arch=riscv64,no library for riscv64",
        "-Descapement.native.library=absent.so,Correct -Descapement.native.library"
    })
    void whereItCannotWorkItSaysWhyAndFallsBackOnce(String option, String reason) {
        assertThat(runWith(option).output())
                .containsOnlyOnce("Falling back")
                .contains("ran on park", "runs without all that it asked for")
                .containsPattern("UnsupportedOperationException: .*" + reason);
    }

    @Test
    void aNoexecDirectoryIsNamedAsTheLikelyCause(@TempDir Path directory) {
        assumeTrue(TscWaitStrategy.isSupported()
                && Forked.run(List.of("sh", "-c", "unshare -m mount -t tmpfs none \"$0\"", directory.toString()))
                                .exitCode()
                        == 0);
        List<String> command = new ArrayList<>(List.of(
                "unshare",
                "-m",
                "sh",
                "-c",
                "mount -t tmpfs -o noexec none \"$0\" && exec \"$@\"",
                directory.toString()));
        command.addAll(
                Forked.javaCommand(List.of(ACCESS, "-Descapement.native.tmpdir=" + directory), UsesEverything.class));
        assertThat(Forked.run(command).output())
                .contains("ran on park", "noexec, name another with -Descapement.native.tmpdir");
    }

    @Test
    void deniedNativeAccessNamesTheFlag() {
        assumeTrue(TscWaitStrategy.isSupported() && Runtime.version().feature() >= 24);
        assertThat(Forked.java(List.of("--illegal-native-access=deny"), UsesEverything.class)
                        .output())
                .contains("ran on park", ACCESS);
    }
}
