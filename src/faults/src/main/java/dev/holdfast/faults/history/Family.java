package dev.holdfast.faults.history;

import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The locks of a run. A lock's name starts with its family, which tells the checks what rules it has. */
public enum Family {
    /** Wanted by every kind of caller. Each guards a counter that checks fences. */
    PLAIN(3),
    /** Each guards a counter through {@code holdfast.assert_held}. */
    ASSERTED(2),
    READ_WRITE(1),
    SEMAPHORE(1),
    SLIM(1),
    /** Taken several at once. */
    GROUP(4),
    /** Taken one after another, always in the same order, so that any deadlock is a false alarm. */
    ORDERED(3),
    /** Taken in opposite orders, so that there is a deadlock to find. */
    CYCLE(20),
    MIN_HOLD(1),
    LOCK_DELAY(1),
    MAX_HOLD(1),
    RECALL_GRACE(1),
    /** Deleted and made again. */
    RECYCLED(1),
    /** Held on shared leases that are renewed at the last moment. */
    LEASED(4),
    /** Has one waiter behind a vanished holder, and no other traffic. */
    LONELY(1),
    /** Each holder is evicted, and goes on relying on its hold. */
    EVICTED(1),
    /** Tried in batches. */
    BULK(600),
    /** Held for longer than any outage, so that a lost commit shows. */
    KEPT(2_000);

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<String> locks;

    Family(int size) {
        String prefix = name().toLowerCase(Locale.ROOT) + "/";
        locks = IntStream.range(0, size).mapToObj(number -> prefix + number).toList();
    }

    public static Family of(String lock) {
        return valueOf(lock.substring(0, lock.indexOf('/')).toUpperCase(Locale.ROOT));
    }

    public List<String> locks() {
        return locks;
    }

    public String any(RandomGenerator random) {
        return locks.get(random.nextInt(locks.size()));
    }

    public int permits() {
        return this == SEMAPHORE ? 3 : 1;
    }

    /** Whether sequencer numbers say who is granted first. Those of a deleted lock start again. */
    public boolean keepsOrder() {
        return this != SLIM && this != RECYCLED;
    }

    /** What every claim on these locks asks for. */
    public long minHoldMs() {
        return this == MIN_HOLD ? 300 : 0;
    }

    public long lockDelayMs() {
        return this == LOCK_DELAY ? 500 : 0;
    }

    /** 0 for no limit. */
    public long maxHoldMs() {
        return this == MAX_HOLD ? 2_500 : 0;
    }

    /** 0 for no limit. */
    public long recallGraceMs() {
        return this == RECALL_GRACE ? 2_500 : 0;
    }
}
