package dev.escapement.races;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.escapement.testing.Race;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Lincheck explores the interleavings of each race. {@code -Dinterleavings=N} looks further. */
class ModelCheckTest {
    private static final Pattern UNSHARED = Pattern.compile(
            "dev.escapement.(timer.Wheel|calendar.(CalendarBuilder|Definition|FixedCalendar|SpecialDay|Names)|schedule.Times)|java.time.*");

    private static Supplier<Race> current;

    /** Made afresh for each interleaving, with one operation for each thread. */
    public static final class Sides {
        private final Race race = current.get();
        private final AtomicInteger finished = new AtomicInteger();

        @Operation(runOnce = true, nonParallelGroup = "first")
        public void first() {
            race.first().run();
            finished.incrementAndGet();
        }

        @Operation(runOnce = true, nonParallelGroup = "second")
        public void second() {
            race.second().run();
            finished.incrementAndGet();
        }

        @Validate
        public void judge() {
            // To Lincheck an exception is only a result, so the count is what shows one.
            if (finished.get() != 2 || !race.holds().getAsBoolean()) {
                throw new IllegalStateException("The race was lost");
            }
        }
    }

    static Set<String> races() {
        return Races.all().keySet();
    }

    @ParameterizedTest
    @MethodSource("races")
    @org.junit.jupiter.api.Timeout(600)
    void holdsInEveryInterleavingTried(String name) {
        assertThatCode(() -> main(new String[] {name})).as(name).doesNotThrowAnyException();
    }

    public static void main(String[] arguments) {
        current = Races.all().get(arguments[0]);
        // Once outside the checker, so that classes are initialised and every run inside it is alike.
        Race once = current.get();
        CompletableFuture<Void> other = CompletableFuture.runAsync(once.second(), side -> new Thread(side).start());
        once.first().run();
        other.exceptionally(failure -> null).join();
        new ModelCheckingOptions()
                .iterations(1)
                .invocationsPerIteration(Integer.getInteger("interleavings", 100))
                .threads(2)
                .actorsPerThread(1)
                .actorsBefore(0)
                .actorsAfter(0)
                // These work on data that no other thread can touch, so there is nothing in them to explore.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(
                                name -> UNSHARED.matcher(name).matches())
                        .allMethods()
                        .ignore())
                .verifier(EpsilonVerifier.class)
                .minimizeFailedScenario(false)
                .check(Sides.class);
    }
}
