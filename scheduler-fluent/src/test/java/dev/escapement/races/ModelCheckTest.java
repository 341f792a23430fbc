package dev.escapement.races;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.escapement.testing.Race;
import java.util.Set;
import java.util.function.Supplier;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Lincheck explores the interleavings of each race. {@code -Dinterleavings=N} looks further. */
class ModelCheckTest {
    static Set<String> races() {
        return Races.all().keySet();
    }

    @ParameterizedTest
    @MethodSource("races")
    void holdsInEveryInterleavingTried(String name) {
        assertThatCode(() -> main(new String[] {name})).doesNotThrowAnyException();
    }

    public static void main(String[] arguments) {
        Supplier<Race> races = Races.all().get(arguments[0]);
        // Once outside the checker, so that classes are initialised and every run inside it is alike.
        Race first = races.get();
        first.second().run();
        first.first().run();
        Lincheck.runConcurrentTest(Integer.getInteger("interleavings", 150), () -> {
            Race race = races.get();
            Thread one = new Thread(race.first());
            Thread other = new Thread(race.second());
            one.start();
            other.start();
            try {
                one.join();
                other.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            if (!race.holds().getAsBoolean()) {
                throw new AssertionError("The race was lost");
            }
        });
    }
}
