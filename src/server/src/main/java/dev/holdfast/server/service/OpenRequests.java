package dev.holdfast.server.service;

import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.ProblemException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Admits the requests that stay open, so that neither one client nor all together can use up the heap. */
final class OpenRequests {
    /** Payara keeps about 31 KB for each. */
    private static final int BYTES_EACH = 36 << 10;

    private static final long BYTES_FOR_THE_SERVER = 96L << 20;
    private static final int LEAST_PLACES = 100;

    enum Kind {
        /** Leaves some places to streams, without which holders would hear of no recall. */
        WAIT("waiting calls", 20_000, 95),
        STREAM("event streams", 1_000, 100);

        private final String plural;
        private final int perClient;
        private final int percentOfPlaces;

        Kind(String plural, int perClient, int percentOfPlaces) {
            this.plural = plural;
            this.perClient = perClient;
            this.percentOfPlaces = percentOfPlaces;
        }
    }

    private record Key(Kind kind, String clientId) {}

    private final long places;
    private final Map<Key, Integer> counts = new HashMap<>();
    private final AtomicInteger open = new AtomicInteger();

    OpenRequests(long heapBytes) {
        places = Math.max(LEAST_PLACES, (heapBytes - BYTES_FOR_THE_SERVER) / BYTES_EACH);
    }

    /** Counts one in until {@link #leave}, or refuses it. */
    synchronized void enter(Kind kind, String clientId) {
        Key key = new Key(kind, clientId);
        if (counts.getOrDefault(key, 0) >= kind.perClient) {
            throw new ProblemException(
                    ErrorCode.OVERLOADED, "This client has " + kind.perClient + " " + kind.plural + " on this node");
        }
        if (open.get() >= places * kind.percentOfPlaces / 100) {
            throw new ProblemException(
                    ErrorCode.OVERLOADED,
                    "This node's heap has no room for more " + kind.plural + "; retry later, or on another node");
        }
        counts.merge(key, 1, Integer::sum);
        open.incrementAndGet();
    }

    synchronized void leave(Kind kind, String clientId) {
        counts.computeIfPresent(new Key(kind, clientId), (key, count) -> count == 1 ? null : count - 1);
        open.decrementAndGet();
    }

    /** What the server and the open requests leave of the heap. */
    long spareBytes() {
        return (places - open.get()) * BYTES_EACH;
    }
}
