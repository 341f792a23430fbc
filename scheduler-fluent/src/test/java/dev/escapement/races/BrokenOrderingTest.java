package dev.escapement.races;

import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Forked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the races can fail: it breaks one ordering or re-check at a time, and the model checker must notice. */
@EnabledIfSystemProperty(named = "break.orderings", matches = "true")
class BrokenOrderingTest {
    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '@', textBlock = """
            schedule/poll        @ Inbox         @ TimerEntry head;(.*?)announce\\(byNs\\); @ announce(byNs); TimerEntry head;$1
            schedule/poll        @ Intake        @ (takenEarliestNs = inbox.resetEarliest\\(\\);)(.*?takeAll\\(\\);) @ $2 $1
            sleep/schedule       @ TimerThread   @ !engine.needsAttentionBefore\\(untilNs\\) @ true
            sleep/strategy       @ TimerThread   @ current.strategy == strategy @ true
            periodic/shutdown    @ Engine        @ isShutDown\\(\\) && task.withdraw @ false && task.withdraw
            schedule/shutdownNow @ Engine        @ isShutDown\\(\\) && task.withdraw @ false && task.withdraw
            rearm/shutdown       @ Engine        @ (finishCurrent\\(\\);.*?)terminateIfShutDownAndDone\\(\\); @ $1
            cancel/fire          @ TaskFuture    @ return STATE.compareAndSet.*?; @ state = update; return true;
            interrupt/next       @ ScheduledTask @ if \\(has\\(before, INTERRUPTING\\)\\) @ if (false)
            limit                @ Admission     @ if \\(word.compareAndSet\\(current, admitted\\)\\) @ if (word.addAndGet(1) != 0)
            alarm later/fire     @ AlarmEntry    @ DUE_NS.compareAndSet\\(this, timeNs, UNSET\\) \\? @ (dueNs = UNSET) < 0 ?
            alarm cancel/fire    @ AlarmEntry    @ && \\(long\\) DUE_NS.getAndSet\\(this, UNSET\\) != UNSET @ && (dueNs = UNSET) < 0
            alarm earlier/place  @ AlarmEntry    @ while \\(dueNs != timeNs\\) @ while (false)
            alarm set/set        @ AlarmEntry    @ latestNs != UNSET && @ false &&
            handle cancel/run    @ LiveSchedule  @ \\|\\| ending.get\\(\\) != null\\) && @ ) &&
            handle cancel/run    @ Turn          @ if \\(wakeup.withdrawn\\) @ if (false)
            calendar/plan        @ LiveSchedule  @ \\|\\| replanRequested \\|\\| @ ||
            """)
    void theModelCheckerNotices(String race, String file, String pattern, String replacement, @TempDir Path directory)
            throws IOException {
        Path original = Stream.of(
                        "../scheduler-core/src/main/java/dev/escapement/timer", "src/main/java/dev/escapement/schedule")
                .map(folder -> Path.of(folder, file + ".java"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        String source = Files.readString(original);
        String broken = Pattern.compile(pattern, Pattern.DOTALL).matcher(source).replaceFirst(replacement);
        assertThat(broken).isNotEqualTo(source);
        String classPath = System.getProperty("java.class.path");
        Path copy = Files.writeString(directory.resolve(file + ".java"), broken);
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
                ModelCheckTest.class,
                race);
        assertThat(checked.output()).contains("LincheckAssertionError");

        // A race that fails unbroken would prove nothing.
        assertThat(Forked.java(List.of("-XX:TieredStopAtLevel=1", "-cp", classPath), ModelCheckTest.class, race)
                        .output())
                .doesNotContain("LincheckAssertionError");
    }
}
