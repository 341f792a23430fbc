package dev.escapement.schedule.runtime;

/** Starts the short-lived threads that every scheduler shares. */
final class Daemons {
    private Daemons() {}

    /** It keeps neither the class loader nor the thread-locals of whoever happens to start it. */
    static Thread start(Runnable task, String name) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        thread.start();
        return thread;
    }
}
