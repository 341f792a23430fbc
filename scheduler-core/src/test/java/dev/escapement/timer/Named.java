package dev.escapement.timer;

/** A task whose text is its name. */
record Named(String name, Runnable body) implements Runnable {
    @Override
    public void run() {
        body.run();
    }

    @Override
    public String toString() {
        return name;
    }
}
