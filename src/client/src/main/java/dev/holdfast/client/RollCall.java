package dev.holdfast.client;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the holds that were revoked while no event stream was open. A new stream starts by naming all that the lease
 * holds, so a grant from before it that goes unnamed has ended.
 */
final class RollCall {
    private final Map<Claim, Set<String>> unnamed = new HashMap<>();

    /** Call it before the stream is requested: a grant made later need not be named. */
    void begin(Collection<Claim> claims) {
        unnamed.clear();
        for (Claim claim : claims) {
            if (claim.wasGranted()) {
                unnamed.put(claim, new HashSet<>(claim.names));
            }
        }
    }

    void named(Claim claim, String lock) {
        Set<String> locks = unnamed.get(claim);
        if (locks != null && locks.remove(lock) && locks.isEmpty()) {
            unnamed.remove(claim);
        }
    }

    /** Returns the claims that are missing, once. */
    List<Claim> finish() {
        List<Claim> missing = List.copyOf(unnamed.keySet());
        unnamed.clear();
        return missing;
    }
}
