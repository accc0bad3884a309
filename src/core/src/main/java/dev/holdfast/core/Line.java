package dev.holdfast.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A lock's live sequencers: the holders and the queue, each by rising number. */
public final class Line {
    private static final int SHORT_LINE = 8;

    private record ClaimKey(String clientId, @Nullable String claimId) {
        static ClaimKey of(Claim claim) {
            return new ClaimKey(claim.clientId(), claim.claimId());
        }
    }

    private final List<Sequencer> holders = new ArrayList<>(1);
    private final List<Sequencer> queue = new ArrayList<>(0);
    private final Map<Long, Integer> leaseUses = new HashMap<>(2);
    private int sharedHolders;
    private long labelChars;
    /** Made only once a line is long, as most are not and a node remembers very many. */
    private @Nullable Map<ClaimKey, Long> byClaimId;

    Line() {}

    public List<Sequencer> holders() {
        return Collections.unmodifiableList(holders);
    }

    public List<Sequencer> queue() {
        return Collections.unmodifiableList(queue);
    }

    /** A copy, holders first. */
    public List<Sequencer> all() {
        List<Sequencer> all = new ArrayList<>(size());
        all.addAll(holders);
        all.addAll(queue);
        return all;
    }

    public int size() {
        return holders.size() + queue.size();
    }

    /** The length of all the callers' own text in the line, for whoever must bound its memory. */
    public long labelChars() {
        return labelChars;
    }

    /** The shared leases that any of the sequencers ride on. */
    public Set<Long> leases() {
        return leaseUses.keySet();
    }

    public @Nullable Sequencer find(long number) {
        int index = indexOf(holders, number);
        if (index >= 0) {
            return holders.get(index);
        }
        index = indexOf(queue, number);
        return index >= 0 ? queue.get(index) : null;
    }

    @Nullable
    Sequencer find(Ticket ticket) {
        Sequencer found = find(ticket.number());
        return found != null && found.id() == ticket.id() ? found : null;
    }

    @Nullable
    Sequencer findEarlierTry(Claim claim) {
        if (claim.claimId() == null || size() == 0) {
            return null;
        }
        if (byClaimId == null && size() > SHORT_LINE) {
            byClaimId = new HashMap<>();
            all().forEach(sequencer -> index(sequencer, true));
        }
        if (byClaimId != null) {
            Long number = byClaimId.get(ClaimKey.of(claim));
            return number == null ? null : find(number);
        }
        ClaimKey key = ClaimKey.of(claim);
        return all().stream()
                .filter(sequencer -> key.equals(ClaimKey.of(sequencer.claim())))
                .findFirst()
                .orElse(null);
    }

    private void index(Sequencer sequencer, boolean present) {
        if (byClaimId != null && sequencer.claim().claimId() != null) {
            byClaimId.compute(ClaimKey.of(sequencer.claim()), (key, old) -> present ? sequencer.number() : null);
        }
    }

    int position(Sequencer sequencer) {
        return Math.max(0, indexOf(queue, sequencer.number()) + 1);
    }

    int sharedHolders() {
        return sharedHolders;
    }

    int exclusiveHolders() {
        return holders.size() - sharedHolders;
    }

    /** Puts a sequencer, or nothing, in a place, and returns what was there. */
    @Nullable
    Sequencer replace(long number, @Nullable Sequencer after) {
        Sequencer before = find(number);
        if (before != null) {
            partOf(before).remove(indexOf(partOf(before), number));
            count(before, -1);
        }
        if (after != null) {
            partOf(after).add(-indexOf(partOf(after), number) - 1, after);
            count(after, 1);
        }
        return before;
    }

    private List<Sequencer> partOf(Sequencer sequencer) {
        return sequencer.held() ? holders : queue;
    }

    private void count(Sequencer sequencer, int change) {
        index(sequencer, change > 0);
        labelChars += change * sequencer.claim().labelChars();
        if (sequencer.held() && sequencer.shared()) {
            sharedHolders += change;
        }
        if (sequencer.onLease()) {
            leaseUses.merge(sequencer.claim().lease(), change, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    /** As {@link Collections#binarySearch}, by number. */
    private static int indexOf(List<Sequencer> part, long number) {
        int low = 0;
        int high = part.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            long found = part.get(middle).number();
            if (found == number) {
                return middle;
            } else if (found < number) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }
}
