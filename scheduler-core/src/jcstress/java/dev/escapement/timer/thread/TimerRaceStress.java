package dev.escapement.timer.thread;

import dev.escapement.testing.Race;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Every race in turn on real CPUs, which reorder memory as the model checker does not. */
@JCStressTest
@Outcome(id = ".*: holds", expect = Expect.ACCEPTABLE, desc = "What must hold, does.")
@Outcome(expect = Expect.FORBIDDEN, desc = "The race was lost.")
@State
public class TimerRaceStress {
    private static final List<Map.Entry<String, Supplier<Race>>> RACES =
            List.copyOf(TimerRaces.all().entrySet());

    private final Map.Entry<String, Supplier<Race>> chosen =
            RACES.get(ThreadLocalRandom.current().nextInt(RACES.size()));
    private final Race race = chosen.getValue().get();

    @Actor
    public void first() {
        race.first().run();
    }

    @Actor
    public void second() {
        race.second().run();
    }

    @Arbiter
    public void judge(L_Result result) {
        result.r1 = chosen.getKey() + (race.holds().getAsBoolean() ? ": holds" : ": lost");
    }
}
