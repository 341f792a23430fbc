package dev.escapement.timer.thread;

/** Questions about a thread that Java 17 has no method for. */
final class Threads {
    private Threads() {}

    static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().endsWith("VirtualThread");
    }

    /** Whether the thread is in {@link System#exit}, which waits for the shutdown hooks and never returns. */
    static boolean isExiting(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals("java.lang.Runtime")
                    && frame.getMethodName().equals("exit")) {
                return true;
            }
        }
        return false;
    }
}
