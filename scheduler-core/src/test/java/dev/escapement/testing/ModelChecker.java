package dev.escapement.testing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/** Has Lincheck explore the interleavings of a race. {@code -Dinterleavings=N} looks further. */
public final class ModelChecker {
    private static final Pattern UNSHARED = Pattern.compile(
            "dev.escapement.(timer.wheel.(Wheel|Chunk|Slot|Ring|ChunkPool|SlotPool)|timer.engine.StackHeadroom|calendar.(CalendarBuilder|Definition|FixedCalendar|SpecialDay|Names)|schedule.Times)|java.time.*");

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

    private ModelChecker() {}

    /** Throws {@link AssertionError}, with the interleaving, if the race can be lost. */
    public static void check(Supplier<Race> race) {
        current = race;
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
