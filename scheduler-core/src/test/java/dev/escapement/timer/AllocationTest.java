package dev.escapement.timer;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.escapement.testing.Forked;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the bytes that every thread of a JVM allocates, once the work has been done before. */
class AllocationTest {
    @ParameterizedTest
    @ValueSource(strings = {"wheel", "polled", "threaded"})
    void millionsOfOperationsAllocateNothing(String form) {
        assertThat(Forked.java(List.of(), Operations.class, form).success())
                .contains("least allocated in a round: 0 bytes");
    }

    @Test
    void aMillionEqualDeadlinesFitInProportion() {
        assertThat(Forked.java(List.of("-Xmx80m"), Operations.class, "crowd").success())
                .contains("expired 1000000");
    }

    static final class Operations {
        private static final int OPERATIONS = 2_000_000;
        private static final int TIMERS = 1_024;

        private Operations() {}

        public static void main(String[] arguments) {
            DeadlineWheel wheel = new DeadlineWheel();
            if (arguments[0].equals("crowd")) {
                IntStream.range(0, 1_000_000).forEach(number -> wheel.schedule(7, number));
                System.out.println("expired " + wheel.poll(7, (id, deadline, correlation) -> {}, Integer.MAX_VALUE));
                return;
            }
            try (TimerService timer = arguments[0].equals("threaded") ? new HashedWheelTimer() : new PolledTimer()) {
                Runnable round = arguments[0].equals("wheel") ? onWheel(wheel) : onAlarms(timer);
                com.sun.management.ThreadMXBean threads =
                        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
                long[] ids = threads.getAllThreadIds();

                long least = Long.MAX_VALUE;
                // A round may grow the wheel to a new peak, or meet the JIT; an allocation in the path spoils them all.
                for (int attempt = 0; attempt < 20 && least > 0; attempt++) {
                    // Reading the counts allocates a fixed amount, which two readings in a row reveal.
                    long first = allocated(threads, ids);
                    long before = allocated(threads, ids);
                    round.run();
                    least = Math.min(least, Math.abs(allocated(threads, ids) - before - (before - first)));
                }
                System.out.println("least allocated in a round: " + least + " bytes");
            }
        }

        private static long allocated(com.sun.management.ThreadMXBean threads, long[] ids) {
            long total = 0;
            for (long bytes : threads.getThreadAllocatedBytes(ids)) {
                total += bytes;
            }
            return total;
        }

        private static Runnable onWheel(DeadlineWheel wheel) {
            SplittableRandom random = new SplittableRandom(1);
            long[] ids = new long[TIMERS];
            long[] now = new long[1];
            DeadlineWheel.Handler handler = (id, deadline, correlation) -> {};
            wheel.reserve(TIMERS);
            return () -> {
                for (int i = 0; i < OPERATIONS; i++) {
                    int index = random.nextInt(TIMERS);
                    if (i % 2 == 0 || !wheel.move(ids[index], now[0] + random.nextInt(3_000))) {
                        wheel.cancel(ids[index]);
                        ids[index] = wheel.schedule(now[0] + random.nextInt(3_000), i);
                    }
                    wheel.poll(now[0]++, handler, 4);
                }
            };
        }

        private static Runnable onAlarms(TimerService timer) {
            SplittableRandom random = new SplittableRandom(1);
            AtomicLong fired = new AtomicLong();
            Alarm[] alarms = Stream.generate(() -> timer.newAlarm(fired::incrementAndGet))
                    .limit(TIMERS)
                    .toArray(Alarm[]::new);
            return () -> {
                long before = fired.get();
                for (int i = 0; i < OPERATIONS || fired.get() == before; i++) {
                    Alarm alarm = alarms[random.nextInt(TIMERS)];
                    if (i % 5 == 0) {
                        alarm.cancel();
                    } else {
                        alarm.setAfter(random.nextInt(300), MICROSECONDS);
                    }
                    if (timer instanceof PolledTimer polled) {
                        polled.poll(4);
                    }
                }
            };
        }
    }
}
