package dev.escapement.host;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that places itself before it runs its task, and whose {@link #start} throws if it could not. */
final class PinnedThread extends Thread {
    private static final Logger LOG = LoggerFactory.getLogger("dev.escapement.host");

    /** Set on a pinned thread. The JVM asks it for the child's value whenever that thread constructs another. */
    private static final ThreadLocal<@Nullable PinnedThread> PARENT = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable PinnedThread childValue(@Nullable PinnedThread parent) {
            if (parent != null) {
                parent.warnOfInheritance();
            }
            return null;
        }
    };

    private final Runnable task;
    private final PinRequest request;
    private final CompletableFuture<Optional<Throwable>> refusal = new CompletableFuture<>();

    /** For this thread alone. */
    private Set<Integer> formerCpus = Set.of();

    private boolean inheritanceExpected;

    PinnedThread(Runnable task, String name, PinRequest request) {
        super(null, null, name, 0, false);
        this.task = task;
        this.request = request;
        setDaemon(false);
        // From JDK 19, declining the thread-locals also declines the class loader.
        setContextClassLoader(currentThread().getContextClassLoader());
    }

    static Thread newUnpinned(ThreadFactory factory, Runnable task) {
        if (!(currentThread() instanceof PinnedThread parent) || parent.formerCpus.isEmpty()) {
            return factory.newThread(task);
        }
        Set<Integer> cpus = parent.formerCpus;
        boolean expected = parent.inheritanceExpected;
        parent.inheritanceExpected = true;
        try {
            return factory.newThread(() -> {
                int errno = Placement.request(cpus);
                if (errno != 0) {
                    LOG.warn("A worker could not leave the CPUs of {} (errno {})", parent.getName(), errno);
                }
                task.run();
            });
        } finally {
            parent.inheritanceExpected = expected;
        }
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not hold the thread's monitor while it waits.
    public void start() {
        super.start();
        refusal.join().ifPresent(why -> {
            throw new IllegalStateException(why.getMessage(), why);
        });
    }

    @Override
    public void run() {
        try {
            Placement before = Placement.ofCurrentThread();
            formerCpus = before.cpus();
            PARENT.set(this);
            request.apply(before);
            LOG.info("{} runs on {}", getName(), Placement.ofCurrentThread());
        } catch (RuntimeException | Error refused) {
            if (!request.bestEffort()) {
                refusal.complete(Optional.of(refused));
                return;
            }
            LOG.warn("{} runs without all that it asked for. {}", getName(), refused.getMessage());
        } finally {
            refusal.complete(Optional.empty());
        }
        task.run();
    }

    private void warnOfInheritance() {
        if (!inheritanceExpected) {
            inheritanceExpected = true;
            LOG.warn(
                    "{} is making a thread that will share its CPUs. Wrap that pool's factory with PinnedThreadFactory.unpinned.",
                    getName());
        }
    }
}
