package dev.holdfast.workloads;

import dev.holdfast.workloads.Driver.Client;
import dev.holdfast.workloads.Driver.Locker;
import java.util.Arrays;
import java.util.Objects;

/** A locker for each of a number of threads, spread evenly over a number of clients. */
final class Crew implements AutoCloseable {
    private static final int AT_ONCE = 16;

    private final Client[] clients;
    private final Locker[] lockers;

    Crew(Driver driver, int clientCount, int threads) {
        clients = new Client[clientCount];
        lockers = new Locker[threads];
        try {
            inParallel(clientCount, (worker, i) -> clients[i] = driver.connect(i, threads / clientCount));
            inParallel(threads, (worker, i) -> lockers[i] = clients[clientOf(i)].locker());
        } catch (LoadException e) {
            close();
            throw e;
        }
    }

    private static void inParallel(int items, Threads.Job job) {
        Threads.forEach(Math.min(AT_ONCE, items), items, job);
    }

    int clientOf(int thread) {
        return thread % clients.length;
    }

    Locker locker(int thread) {
        return lockers[thread];
    }

    @Override
    public void close() {
        closeAll(lockers);
        closeAll(clients);
    }

    private static void closeAll(AutoCloseable[] all) {
        var opened = Arrays.stream(all).filter(Objects::nonNull).toList();
        inParallel(opened.size(), (worker, i) -> opened.get(i).close());
    }
}
