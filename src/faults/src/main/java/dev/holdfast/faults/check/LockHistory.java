package dev.holdfast.faults.check;

import dev.holdfast.faults.history.Call;
import dev.holdfast.faults.history.Family;
import dev.holdfast.faults.history.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One lock's calls, arranged for the checks. */
final class LockHistory {
    private final Family family;
    private final List<Call> calls;
    private final Map<Long, List<Call>> claims = new LinkedHashMap<>();
    private final Map<Long, Call> firstEvictions = new HashMap<>();
    private final Map<Long, Call> firstEvictionsAtOnce = new HashMap<>();
    private final List<Tenure> tenures = new ArrayList<>();

    LockHistory(Family family, List<Call> unsorted) {
        this.family = family;
        calls = unsorted.stream().sorted(Comparator.comparingLong(Call::start)).toList();
        for (Call call : calls) {
            if (call.op() == Op.EVICT || call.op() == Op.EVICT_NOW) {
                firstEvictions.putIfAbsent(call.sequencer(), call);
            }
            if (call.op() == Op.EVICT_NOW) {
                firstEvictionsAtOnce.putIfAbsent(call.sequencer(), call);
            }
            if (call.claim() != 0) {
                claims.computeIfAbsent(call.claim(), claim -> new ArrayList<>(4))
                        .add(call);
            }
        }
        claims.values().forEach(this::addTenure);
        tenures.sort(Comparator.comparingLong(Tenure::fence).thenComparingLong(Tenure::from));
    }

    private void addTenure(List<Call> claim) {
        Call granted = claim.stream().filter(Call::isGrant).findFirst().orElse(null);
        if (granted == null) {
            return;
        }
        Call promise = granted;
        Call cut = firstEvictionsAtOnce.get(granted.sequencer());
        for (Call call : claim) {
            if (call.fence() == granted.fence() && call.until() > promise.until()) {
                promise = call;
            }
            if (call.letsGo() && (cut == null || call.start() < cut.start())) {
                cut = call;
            }
        }
        tenures.add(new Tenure(claim.get(0), granted, promise, cut));
    }

    Family family() {
        return family;
    }

    /** In order of their start. */
    List<Call> calls() {
        return calls;
    }

    /** The calls of each claim, in order of their start. */
    Collection<List<Call>> claims() {
        return claims.values();
    }

    /** In order of fence. A caching client has many with one fence. */
    List<Tenure> tenures() {
        return tenures;
    }

    /** The first attempt to evict a sequencer, whatever became of it. */
    @Nullable
    Call eviction(long sequencer) {
        return firstEvictions.get(sequencer);
    }
}
