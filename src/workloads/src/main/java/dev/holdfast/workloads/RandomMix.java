package dev.holdfast.workloads;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.Terms;
import dev.holdfast.workloads.HttpConnection.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Callers that choose at random among trying a lock, renewing one and releasing one, over plain REST. Each call is a
 * step. The run fails if a hold overlaps another, ends before its time, or has a fence that is not the highest.
 */
public final class RandomMix {
    public static final String ID = "mix";

    private static final int CALLERS = 32;
    private static final int LOCKS = 256;
    private static final int MOST_HELD_BY_ONE = 4;
    private static final int BUSY = 409;
    private static final int ENDED = 410;

    private final Terms terms;
    private final List<Watched> locks;

    private RandomMix(String prefix, Duration ttl) {
        terms = new Terms(ttl.toMillis(), null, null, null, null, Mode.EXCLUSIVE, 0);
        locks = IntStream.range(0, LOCKS)
                .mapToObj(i -> new Watched(prefix + "mix-" + i))
                .toList();
    }

    public static Load start(List<Endpoint> nodes, String prefix, Duration ttl) {
        RandomMix mix = new RandomMix(prefix, ttl);
        Caller[] callers = new Caller[CALLERS];
        Threads.forEach(
                CALLERS,
                CALLERS,
                (thread, i) ->
                        callers[i] = mix.new Caller(nodes.get(i % nodes.size()).connect()));
        return new Load(List.of(callers), () -> Threads.forEach(CALLERS, CALLERS, (thread, i) -> callers[i].leave()));
    }

    /** A hold, and the moment until which its caller may rely on it. */
    private record Held(Watched lock, String token, long fence, long deadline) {
        static Held of(Watched lock, JsonObject reply, long sent) {
            long deadline = sent + TimeUnit.MILLISECONDS.toNanos(reply.number("validForMs"));
            return new Held(lock, reply.string("token"), reply.number("fence"), deadline);
        }

        boolean isLive() {
            return deadline - System.nanoTime() > 0;
        }
    }

    private static final class Watched {
        final String name;
        private long fence;
        private long reliedOnUntil = System.nanoTime();

        Watched(String name) {
            this.name = name;
        }

        synchronized void relyOn(Held hold) {
            if (!hold.isLive()) {
                return;
            }
            if (hold.fence < fence) {
                throw new LoadException("The fence of " + name + " went from " + fence + " to " + hold.fence);
            }
            if (hold.fence > fence && reliedOnUntil - System.nanoTime() > 0) {
                throw new LoadException("Exclusion is broken: two callers held " + name + " at once");
            }
            fence = hold.fence;
            reliedOnUntil = hold.deadline;
        }

        synchronized void stopRelyingOn(Held hold) {
            if (hold.fence == fence) {
                reliedOnUntil = System.nanoTime();
            }
        }
    }

    private final class Caller implements Load.Step {
        private final SplittableRandom random = new SplittableRandom();
        private final List<Held> holds = new ArrayList<>();
        private final HttpConnection http;

        Caller(HttpConnection http) {
            this.http = http;
        }

        @Override
        public synchronized boolean run() throws IOException {
            int choice = random.nextInt(3);
            if (holds.isEmpty() || (choice == 0 && holds.size() < MOST_HELD_BY_ONE)) {
                acquire(locks.get(random.nextInt(LOCKS)));
            } else if (choice == 1) {
                renew(holds.remove(random.nextInt(holds.size())));
            } else {
                release(holds.remove(random.nextInt(holds.size())));
            }
            return true;
        }

        private void acquire(Watched lock) throws IOException {
            long sent = System.nanoTime();
            Reply reply = http.post("acquire", new Call.Acquire(lock.name, terms, 0));
            if (reply.status() != BUSY) {
                keep(Held.of(lock, reply.expect(200).json(), sent));
            }
        }

        private void renew(Held hold) throws IOException {
            long sent = System.nanoTime();
            Reply reply = http.post("keep-alive", new Call.KeepAlive(hold.token, null));
            if (!hasExpired(hold, reply)) {
                keep(Held.of(hold.lock, reply.expect(200).json(), sent));
            }
        }

        private void release(Held hold) throws IOException {
            hold.lock.stopRelyingOn(hold);
            Reply reply = http.post("release", new Call.Release(hold.token));
            if (!hasExpired(hold, reply)) {
                reply.expect(200);
            }
        }

        private void keep(Held hold) {
            hold.lock.relyOn(hold);
            holds.add(hold);
        }

        private static boolean hasExpired(Held hold, Reply reply) {
            if (reply.status() == ENDED && hold.isLive()) {
                throw new LoadException("A hold of " + hold.lock.name + " ended before its time");
            }
            return reply.status() == ENDED;
        }

        synchronized void leave() throws IOException {
            try (http) {
                for (Held hold : holds) {
                    release(hold);
                }
            }
        }
    }
}
