package dev.holdfast.server.store;

import dev.holdfast.core.Command;
import dev.holdfast.core.Lease;
import java.util.Map;
import java.util.Set;

/**
 * All that a step decides from.
 *
 * @param fenceFloor what the fences of locks that have no row start above
 * @param guarded the locks whose present grant some transaction relies on, through {@code assert_held}
 * @param leases those that the lines and the commands name, each either live at {@code now} or marked as ended
 */
public record Loaded(
        long now, long fenceFloor, Map<String, StoredLock> locks, Set<String> guarded, Map<Long, Lease> leases) {

    public boolean covers(Command command) {
        return locks.keySet().containsAll(command.locks())
                && (command.lease() == 0 || leases.containsKey(command.lease()));
    }
}
