package dev.escapement.host;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The JVM's collector, and whether its heap was touched at the start. */
record JvmChecks(List<String> collectors, List<String> options) {
    static JvmChecks ofThisJvm() {
        return new JvmChecks(
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                        .map(GarbageCollectorMXBean::getName)
                        .toList(),
                ManagementFactory.getRuntimeMXBean().getInputArguments());
    }

    List<Finding> run() {
        boolean concurrent = collectors.stream().anyMatch(name -> name.matches("(ZGC|Shenandoah|Epsilon|GPGC).*"));
        boolean preTouched = options.lastIndexOf("-XX:+AlwaysPreTouch") > options.lastIndexOf("-XX:-AlwaysPreTouch");
        return List.of(
                collectors.isEmpty()
                        ? Finding.unknown("collector")
                        : Finding.adviceIf(
                                !concurrent,
                                "collector",
                                "the collectors are " + String.join(", ", collectors),
                                "They stop every Java thread for milliseconds, whatever the wait strategy.",
                                "Use -XX:+UseZGC, or allocate nothing while the market is open."),
                Finding.adviceIf(
                        !preTouched,
                        "heap-pre-touch",
                        preTouched ? "the heap is pre-touched" : "the heap is not pre-touched",
                        "The first use of each page is a fault on the thread that allocates.",
                        "Use -XX:+AlwaysPreTouch, with -Xms equal to -Xmx."));
    }
}
