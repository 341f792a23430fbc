package dev.escapement.peers;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.DeadlineTimerWheel;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * Agrona's single-threaded wheel, polled by a spinning thread that a queue feeds. That is how it would serve other
 * threads; {@code WheelBenchmark} measures it alone.
 */
final class AgronaAdapter implements TimerAdapter {
    private static final long TICK_NS = 1 << 16;

    private final long originNanoTime = System.nanoTime();
    private final DeadlineTimerWheel wheel = new DeadlineTimerWheel(NANOSECONDS, 0, TICK_NS, 1 << 14);
    private final Long2ObjectHashMap<Order> byId = new Long2ObjectHashMap<>();
    private final Queue<Order> inbox = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    /** Sent once to schedule, and again to cancel. */
    private static final class Order {
        final Runnable task;
        final long deadlineNs;
        long id = -1;

        Order(Runnable task, long deadlineNs) {
            this.task = task;
            this.deadlineNs = deadlineNs;
        }
    }

    AgronaAdapter() {
        Thread poller = new Thread(this::poll, "agrona-poller");
        poller.setDaemon(true);
        poller.start();
    }

    @Override
    public Object schedule(BenchmarkTask task, long delayNs) {
        Order order = new Order(task, System.nanoTime() - originNanoTime + delayNs);
        inbox.add(order);
        return order;
    }

    @Override
    public void cancel(Object handle) {
        inbox.add((Order) handle);
    }

    @Override
    public void close() {
        closed = true;
    }

    private void poll() {
        DeadlineTimerWheel.TimerHandler handler = (unit, now, id) -> {
            requireNonNull(byId.remove(id)).task.run();
            return true;
        };
        while (!closed) {
            for (Order order = inbox.poll(); order != null; order = inbox.poll()) {
                if (order.id < 0) {
                    order.id = wheel.scheduleTimer(order.deadlineNs);
                    byId.put(order.id, order);
                } else if (byId.remove(order.id, order)) {
                    wheel.cancelTimer(order.id);
                }
            }
            wheel.poll(System.nanoTime() - originNanoTime, handler, Integer.MAX_VALUE);
        }
    }
}
