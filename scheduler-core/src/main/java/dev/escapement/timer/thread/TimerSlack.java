package dev.escapement.timer.thread;

import dev.escapement.timer.engine.TimerLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Linux lets a sleep run 50 microseconds over by default. A thread may lower its own allowance without privileges. */
final class TimerSlack {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private TimerSlack() {}

    /** Returns Linux's id for the thread, or null if it has none. */
    static @Nullable String lowerForThisThread() {
        // A virtual thread would change whichever carrier it happens to be on.
        if (Threads.isVirtual(Thread.currentThread()) || !"Linux".equals(System.getProperty("os.name"))) {
            return null;
        }
        String threadId = null;
        try {
            Path file = fileOfThisThread();
            threadId = file.getName(1).toString();
            // One nanosecond is the least; zero would restore the default.
            Files.write(file, new byte[] {'1'}, StandardOpenOption.WRITE);
        } catch (IOException | SecurityException e) {
            if (WARNED.compareAndSet(false, true)) {
                TimerLog.warn(
                        "Could not lower the timer thread's slack, so a park may end 50 microseconds late. It needs a"
                                + " writable /proc and Linux 4.6 or later: {}",
                        e);
            }
        }
        return threadId;
    }

    /** The file exists only under the thread's id: the one under /proc/self belongs to the process's first thread. */
    static Path fileOfThisThread() throws IOException {
        Path threadId = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
        return Path.of("/proc").resolve(threadId).resolve("timerslack_ns");
    }
}
