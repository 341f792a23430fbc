package dev.escapement.timer.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.RejectedExecutionException;

/** Makes seeded calls on an engine, from outside its tasks and from inside, and checks each against a plain model. */
final class EngineModel {
    private static final int MAX_PENDING = 6;

    private enum Phase {
        WAITING,
        HANDED_OFF,
        RUNNING,
        OVER
    }

    private enum Kind {
        WATCHED,
        UNWATCHED,
        FIXED_RATE,
        FIXED_DELAY
    }

    private final Random random;
    private final boolean withExecutor;
    private final HandDriven driver;
    private final Engine engine;
    private final List<Item> items = new ArrayList<>();
    private final Deque<Item> handedOff = new ArrayDeque<>();
    private final List<Object> reported = new ArrayList<>();
    private final List<Item> started = new ArrayList<>();
    private AssertionError failedInTask;
    private boolean shutDown;
    private long arrivals;
    private long fired;
    private long rejected;

    private final class Item implements Runnable {
        final Kind kind = List.of(Kind.values()).get(random.nextInt(4));
        ScheduledTask<Void> future;
        Phase phase = Phase.WAITING;
        String outcome = "none";
        long dueNs = driver.nowNs + random.nextInt(6);
        long placeNs = dueNs;
        long arrival = arrivals++;
        boolean interrupted;
        boolean threw;

        boolean isPeriodic() {
            return kind == Kind.FIXED_RATE || kind == Kind.FIXED_DELAY;
        }

        boolean isUnstarted() {
            return phase == Phase.WAITING || phase == Phase.HANDED_OFF;
        }

        boolean isPending() {
            return isUnstarted() || (isPeriodic() && phase == Phase.RUNNING && outcome.equals("none"));
        }

        void end(String how) {
            outcome = outcome.equals("none") ? how : outcome;
            phase = phase == Phase.RUNNING ? phase : Phase.OVER;
        }

        @Override
        public void run() {
            started.add(this);
            phase = Phase.RUNNING;
            try {
                assertThat(engine.threadsInUserCode()).containsExactly(Thread.currentThread());
                driver.nowNs += random.nextInt(4);
                if (random.nextInt(4) == 0) {
                    cancel(this);
                }
                anyCall();
                assertThat(Thread.currentThread().isInterrupted()).isEqualTo(interrupted);
                checkFutures();
            } catch (AssertionError failure) {
                failedInTask = failure;
            }
            threw = random.nextInt(4) == 0;
            if (threw) {
                throw new IllegalStateException("on purpose");
            }
        }
    }

    private EngineModel(long seed, boolean withExecutor) {
        random = new Random(seed);
        this.withExecutor = withExecutor;
        driver = new HandDriven(withExecutor, MAX_PENDING);
        engine = driver.engine;
    }

    static void check(boolean withExecutor) {
        for (long seed = 0; seed < 150; seed++) {
            new EngineModel(seed, withExecutor).exercise();
        }
    }

    private void exercise() {
        for (int step = 0; step < 60; step++) {
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> poll();
                case 3, 4 -> work();
                case 5 -> driver.nowNs += random.nextInt(4);
                case 6 -> driver.wakeAtNs = engine.prepare(driver.nowNs);
                case 7 ->
                    assertThat(engine.nextDeadlineNs())
                            .isEqualTo(first().map(item -> item.placeNs).orElse(Nanos.NEVER));
                case 8 -> anyItem().ifPresent(this::runByHand);
                default -> anyCall();
            }
            if (failedInTask != null) {
                throw failedInTask;
            }
            checkFutures();
            assertThat(Thread.interrupted()).isFalse();
            assertThat(started).isEmpty();
            assertThat(driver.reported).isEqualTo(reported);
            assertThat(driver.wakeAtNs)
                    .isLessThanOrEqualTo(first().map(item -> Math.max(item.placeNs, driver.nowNs))
                            .orElse(Nanos.NEVER));
            Counters stats = engine.counters;
            assertThat(List.of(stats.fired(), stats.cancelled(), stats.failed(), stats.rejected()))
                    .isEqualTo(List.of(fired, count("cancelled"), count("failed"), rejected));
        }
    }

    private void anyCall() {
        int choice = random.nextInt(60);
        switch (choice) {
            case 0 -> shutDown();
            case 1 -> stop();
            case 2 -> abort();
            case 3 -> close();
            default -> {
                if (choice < 16) {
                    anyItem().ifPresent(this::cancel);
                } else {
                    schedule();
                }
            }
        }
    }

    private void schedule() {
        Item item = new Item();
        item.future = item.isPeriodic()
                ? new PeriodicTask(engine, item, item.dueNs, 2, item.kind == Kind.FIXED_RATE)
                : new ScheduledTask<>(engine, item, item.dueNs, item.kind == Kind.UNWATCHED ? TaskState.UNWATCHED : 0);
        if (shutDown || pending() == MAX_PENDING) {
            assertThatThrownBy(() -> engine.submit(item.future)).isInstanceOf(RejectedExecutionException.class);
            rejected++;
        } else {
            items.add(item);
            assertThat((Object) engine.submit(item.future)).isSameAs(item.future);
        }
    }

    private void cancel(Item item) {
        boolean interrupt = random.nextBoolean();
        boolean wins = item.outcome.equals("none");
        item.interrupted |= wins && interrupt && item.phase == Phase.RUNNING;
        item.end("cancelled");
        assertThat(item.future.cancel(interrupt)).isEqualTo(wins);
    }

    private void shutDown() {
        shutDown = true;
        items.stream().filter(item -> item.isPeriodic() && item.isPending()).forEach(item -> item.end("cancelled"));
        engine.shutDown();
    }

    private void close() {
        shutDown();
        List<Item> far =
                unstarted().stream().filter(item -> item.dueNs > driver.nowNs).toList();
        far.forEach(item -> item.end("cancelled"));
        assertThat(engine.cancelBeyond(driver.nowNs)).isEqualTo(far.size());
    }

    private void stop() {
        shutDown = true;
        List<Item> returned = unstarted();
        returned.forEach(item -> item.end("none"));
        items.forEach(item -> item.interrupted |= item.phase == Phase.RUNNING);
        assertThat(engine.stop())
                .containsExactlyInAnyOrderElementsOf(
                        returned.stream().map(item -> item.future).toList());
    }

    private void abort() {
        shutDown = true;
        unstarted().forEach(item -> item.end("failed"));
        engine.abort(new InternalError("dead"));
    }

    private void poll() {
        Item due = first().filter(item -> item.placeNs <= driver.nowNs).orElse(null);
        long startNs = driver.nowNs;
        driver.refusing = random.nextInt(6) == 0;
        assertThat(driver.startNextDue()).isSameAs(due);
        if (due == null) {
            return;
        }
        fired++;
        if (!withExecutor) {
            long earliestPlaceNs = due.placeNs + driver.nowNs - startNs;
            ran(due);
            due.placeNs = Math.max(due.placeNs, earliestPlaceNs);
        } else if (driver.refusing) {
            due.end("failed");
            reported.add(due);
        } else {
            due.phase = Phase.HANDED_OFF;
            handedOff.add(due);
        }
    }

    private void work() {
        Item item = handedOff.poll();
        if (item != null) {
            boolean runs = item.isUnstarted();
            driver.handedOff.remove().run();
            if (runs) {
                ran(item);
            }
        }
    }

    private void runByHand(Item item) {
        boolean runs = item.isUnstarted();
        if (item.phase == Phase.HANDED_OFF && item.isPeriodic()) {
            return;
        }
        item.future.run();
        if (runs) {
            ran(item);
        } else {
            item.end("cancelled");
        }
    }

    private void ran(Item item) {
        assertThat(started).containsExactly(item);
        started.clear();
        item.phase = Phase.OVER;
        if (item.threw) {
            if (item.kind != Kind.WATCHED && !(item.interrupted && item.outcome.equals("cancelled"))) {
                reported.add(item);
            }
            item.end("failed");
        } else if (!item.isPeriodic()) {
            item.end("succeeded");
        } else if (shutDown || !item.outcome.equals("none")) {
            item.end("cancelled");
        } else {
            item.phase = Phase.WAITING;
            item.dueNs = (item.kind == Kind.FIXED_RATE ? item.dueNs : driver.nowNs) + 2;
            item.placeNs = item.dueNs;
            item.arrival = arrivals++;
        }
    }

    private void checkFutures() {
        for (Item item : items) {
            if (!outcomeOf(item.future).equals(item.outcome)) {
                throw new AssertionError(item.future + " should have the outcome " + item.outcome);
            }
        }
        assertThat(engine.pendingCount()).isEqualTo(pending());
        assertThat(engine.isShutDown()).isEqualTo(shutDown);
        assertThat(engine.isTerminated())
                .isEqualTo(shutDown && items.stream().allMatch(item -> item.phase == Phase.OVER));
    }

    private static String outcomeOf(ScheduledTask<Void> future) {
        if (!future.isDone() || future.isCancelled()) {
            return future.isDone() ? "cancelled" : "none";
        }
        return TaskState.outcome(future.state) == TaskState.FAILED ? "failed" : "succeeded";
    }

    private Optional<Item> anyItem() {
        return items.isEmpty() ? Optional.empty() : Optional.of(items.get(random.nextInt(items.size())));
    }

    private Optional<Item> first() {
        return items.stream()
                .filter(item -> item.phase == Phase.WAITING)
                .min(Comparator.<Item>comparingLong(item -> item.placeNs).thenComparingLong(item -> item.arrival));
    }

    private List<Item> unstarted() {
        return items.stream().filter(Item::isUnstarted).toList();
    }

    private long pending() {
        return items.stream().filter(Item::isPending).count();
    }

    private long count(String outcome) {
        return items.stream().filter(item -> item.outcome.equals(outcome)).count();
    }
}
