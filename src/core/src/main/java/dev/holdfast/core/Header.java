package dev.holdfast.core;

import org.jspecify.annotations.Nullable;

/**
 * All of a lock but its line.
 *
 * @param definition null if the lock was never made, or was deleted
 * @param delayedUntil nobody is granted before this
 * @param watchedUntil until this, some node wants to hear of each change of holder
 * @param calledId the member of a group that has been told that its turn has come, or 0
 * @param dueAt when the lock needs a look even if no call comes, or {@link Micros#NEVER}
 */
public record Header(
        @Nullable Definition definition,
        long nextNumber,
        long lastFence,
        String lastClientId,
        long delayedUntil,
        long watchedUntil,
        long calledId,
        long dueAt) {

    /**
     * A lock that exists.
     *
     * @param pinned whether it was made on purpose, and so stays when idle
     */
    public record Definition(Settings settings, String creator, boolean pinned) {}

    /** A name that is not in use, whose fences must start above the floor. */
    public static Header unused(long fenceFloor) {
        return new Header(null, 1, fenceFloor, "", 0, 0, 0, Micros.NEVER);
    }
}
