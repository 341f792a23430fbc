package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Eventually;
import dev.escapement.timer.internal.Rehearsable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();

    private record Part(Runnable rehearsal) implements Runnable, Rehearsable {
        @Override
        public void run() {}

        @Override
        public void rehearse() {
            rehearsal.run();
        }
    }

    private HashedWheelTimer start() {
        return HashedWheelTimer.builder()
                .errorHandler((task, failure) -> failures.add(failure))
                .build();
    }

    @Test
    void aRehearsalThatThrowsIsReportedAndTheTaskStillRuns() throws Exception {
        RuntimeException failure = new IllegalStateException("fluffed");
        try (HashedWheelTimer timer = start()) {
            // A noisy machine can leave no time for a rehearsal.
            while (failures.isEmpty()) {
                timer.schedule(
                                new Part(() -> {
                                    throw failure;
                                }),
                                60,
                                MILLISECONDS)
                        .get();
            }
        }
        assertThat(failures).containsOnly(failure);
    }

    @Test
    void aTaskThatIsBeingRehearsedIsReturnedByShutdownNow() throws Exception {
        List<Runnable> returned = new CopyOnWriteArrayList<>();
        try (HashedWheelTimer timer = start()) {
            Future<?> last = null;
            while (!timer.isTerminated()) {
                Future<?> future =
                        timer.schedule(new Part(() -> returned.addAll(timer.shutdownNow())), 60, MILLISECONDS);
                Eventually.until(() -> future.isDone() || !returned.isEmpty());
                last = future;
            }
            assertThat(returned).singleElement().isSameAs(last);
        }
    }
}
