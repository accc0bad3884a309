package dev.holdfast.core;

/** A lease that many sequencers share. It is over only once the store has marked it so, whatever the time. */
public record Lease(long id, String clientId, long expiresAt, State state) {

    /** Whether the lease lives, or how it ended. */
    public enum State {
        LIVE,
        EXPIRED,
        DELETED
    }

    public boolean live() {
        return state == State.LIVE;
    }
}
