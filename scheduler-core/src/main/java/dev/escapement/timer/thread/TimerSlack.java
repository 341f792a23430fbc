package dev.escapement.timer.thread;

import dev.escapement.timer.engine.TimerLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicBoolean;

/** Linux lets a sleep run 50 microseconds over by default. A thread may lower its own allowance without privileges. */
final class TimerSlack {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private TimerSlack() {}

    static void lowerForThisThread() {
        // A virtual thread would change whichever carrier it happens to be on.
        if (Threads.isVirtual(Thread.currentThread()) || !"Linux".equals(System.getProperty("os.name"))) {
            return;
        }
        try {
            // One nanosecond is the least; zero would restore the default.
            Files.write(fileOfThisThread(), new byte[] {'1'}, StandardOpenOption.WRITE);
        } catch (IOException | SecurityException e) {
            if (WARNED.compareAndSet(false, true)) {
                TimerLog.warn(
                        "Could not lower the timer thread's slack, so a park may end 50 microseconds late. It needs a"
                                + " writable /proc and Linux 4.6 or later: {}",
                        e);
            }
        }
    }

    /** The file exists only under the thread's id: the one under /proc/self belongs to the process's first thread. */
    static Path fileOfThisThread() throws IOException {
        Path threadId = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
        return Path.of("/proc").resolve(threadId).resolve("timerslack_ns");
    }
}
