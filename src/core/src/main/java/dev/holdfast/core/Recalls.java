package dev.holdfast.core;

import java.util.ArrayList;
import java.util.List;

/** What a line behind them, and the limits on a hold's length, mean for the holders. */
final class Recalls {
    private Recalls() {}

    /** Returns the holders that are newly recalled. */
    static List<Sequencer> update(Desk desk, List<Sequencer> newHolders) {
        List<Sequencer> recalled = new ArrayList<>(0);
        boolean wanted = !desk.line.queue().isEmpty();
        boolean othersKnow = Boolean.valueOf(wanted).equals(desk.lock.holdersKnowWanted);
        desk.lock.holdersKnowWanted = wanted;
        for (Sequencer stale : othersKnow ? newHolders : List.copyOf(desk.line.holders())) {
            Sequencer holder = stale;
            Sequencer.Grant grant = holder.grant();
            if (grant == null || holder.evicted()) {
                continue;
            }
            if (wanted != (grant.recalledAt() != 0)) {
                holder = desk.put(holder.withGrant(
                        new Sequencer.Grant(grant.fence(), grant.at(), wanted ? desk.now : 0, grant.inUse())));
                if (wanted) {
                    recalled.add(holder);
                }
            }
            if (holder.onLease()) {
                // What the lease has promised already stands, so a cap never falls below that.
                long cap = Math.max(renewalLimit(desk, holder), desk.expiry(holder));
                if (cap != holder.life().expiresAt()) {
                    desk.put(holder.withExpiry(cap));
                }
            }
        }
        return recalled;
    }

    /** The time beyond which no renewal takes this sequencer. */
    static long renewalLimit(Desk desk, Sequencer sequencer) {
        Sequencer.Grant grant = sequencer.grant();
        Long maxHoldMs = desk.settings().maxHoldMs();
        Long graceMs = desk.settings().recallGraceMs();
        long limit = grant == null || maxHoldMs == null ? Micros.NEVER : Micros.after(grant.at(), maxHoldMs);
        return grant == null || graceMs == null || grant.recalledAt() == 0
                ? limit
                : Math.min(limit, Micros.after(grant.recalledAt(), graceMs));
    }
}
