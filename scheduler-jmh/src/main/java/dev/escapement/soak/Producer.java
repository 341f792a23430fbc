package dev.escapement.soak;

import static java.util.concurrent.TimeUnit.HOURS;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One thread's seeded mix for one round. */
final class Producer implements Runnable {
    static final int OPERATIONS = 40_000;

    final List<Entry> entries = new ArrayList<>(OPERATIONS);

    private final Ledger ledger;
    private final Rig rig;
    private final SplittableRandom random;

    Producer(Ledger ledger, Rig rig, SplittableRandom random) {
        this.ledger = ledger;
        this.rig = rig;
        this.random = random;
    }

    @Override
    public void run() {
        try {
            List<AlarmEntry> alarms = Stream.generate(() -> new AlarmEntry(ledger, rig.timer))
                    .limit(64)
                    .toList();
            entries.addAll(alarms);
            for (int i = 0; i < OPERATIONS; i++) {
                int dice = random.nextInt(1_000);
                if (dice < 2) {
                    entries.add(new ScheduleEntry(ledger, rig.scheduler, random.nextBoolean()));
                } else if (dice < 150) {
                    alarms.get(random.nextInt(alarms.size())).reset(random.nextLong(300_000));
                } else {
                    long delayNs = dice < 300
                            ? HOURS.toNanos(1) + random.nextLong(HOURS.toNanos(1))
                            : random.nextLong(1L << random.nextInt(25));
                    entries.add(new TaskEntry(ledger, rig.timer, delayNs, dice == 999, behaviour()));
                }
                if (dice % 3 == 0
                        && entries.get(entries.size() - 1 - random.nextInt(Math.min(entries.size(), 500)))
                                instanceof TaskEntry task) {
                    task.cancel(random.nextBoolean());
                }
            }
        } catch (RuntimeException | Error failure) {
            ledger.require(false, "a producer met " + failure);
        }
    }

    private TaskEntry.Behaviour behaviour() {
        int dice = random.nextInt(50_000);
        if (dice >= 100) {
            return TaskEntry.Behaviour.PLAIN;
        }
        return dice == 0
                ? TaskEntry.Behaviour.BLOCKS
                : dice < 50 ? TaskEntry.Behaviour.THROWS : TaskEntry.Behaviour.INTERRUPTS_ITSELF;
    }
}
