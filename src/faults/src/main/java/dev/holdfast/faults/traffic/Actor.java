package dev.holdfast.faults.traffic;

import dev.holdfast.faults.history.Attempt;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Journal;
import dev.holdfast.faults.history.Op;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** One thread of traffic: its name in the history, and its own seeded dice. */
record Actor(String name, SplittableRandom random, Journal journal) {

    Attempt attempt(Op op, String lock, long claim) {
        return new Attempt(name, op, lock, claim, System.nanoTime());
    }

    /** For a second thread that helps this one. */
    Actor helper() {
        return new Actor(name + "+", random.split(), journal);
    }

    long newClaim() {
        return random.nextLong(1, Long.MAX_VALUE);
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pickLock(List<Family> families) {
        return pick(families).any(random);
    }

    /** Whether to ask for this lock in shared mode. */
    boolean reads(String lock) {
        return Family.of(lock) == Family.READ_WRITE && chance(70);
    }

    void pause(int mostMs) throws InterruptedException {
        Thread.sleep(random.nextInt(mostMs + 1));
    }

    static void pauseUntil(long nanoTime) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nanoTime - System.nanoTime());
    }
}
