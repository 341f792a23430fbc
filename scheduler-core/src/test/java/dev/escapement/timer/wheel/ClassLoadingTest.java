package dev.escapement.timer.wheel;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Asking a class loader for a class takes memory, even if it has only to ask its parent. */
class ClassLoadingTest {
    @Test
    void aWheelThatHoldsAnEntryAsksForNoFurtherClass() throws Exception {
        List<String> asked = new ArrayList<>();
        URL[] classPath = Stream.of(Wheel.class, Crowd.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader()) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name);
            }
        }) {
            LongSupplier crowd = (LongSupplier)
                    loader.loadClass(Crowd.class.getName()).getConstructor().newInstance();
            asked.clear();
            assertThat(crowd.getAsLong()).isEqualTo(10_000);
            assertThat(asked).isEmpty();
        }
    }

    public static final class Crowd extends WheelEntry implements LongSupplier {
        private final Wheel wheel = new Wheel();

        public Crowd() {
            wheel.add(0, this);
        }

        @Override
        public boolean isStale() {
            return false;
        }

        @Override
        public long getAsLong() {
            for (long i = 1; i < 10_000; i++) {
                wheel.add(i * 7_919 % 10_007 * i, this);
                wheel.sortStep();
                wheel.sweepStep();
            }
            long removed = 0;
            while (wheel.size() > 0) {
                if (!wheel.sortFront(Long.MAX_VALUE)) {
                    wheel.copyFirst(Long.MAX_VALUE, new long[4], new WheelEntry[4]);
                    wheel.removeFirst();
                    removed++;
                }
            }
            return removed;
        }
    }
}
