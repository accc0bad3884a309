package dev.holdfast.core;

/** Creates a lock that stays until it is deleted, or replaces its settings. */
public final class Configure extends Action.OnLock {
    private final Settings settings;
    private final String clientId;
    private final boolean admin;

    public Configure(String lock, Settings settings, String clientId, boolean admin) {
        super(lock);
        this.settings = settings;
        this.clientId = clientId;
        this.admin = admin;
    }

    @Override
    public boolean isNewWork() {
        return true;
    }

    @Override
    Outcome apply(Desk desk) {
        Header.Definition old = desk.lock.definition;
        // A lock made by use is its first user's while in use, so a stranger cannot add permits under a holder.
        boolean owned = old != null && (old.pinned() || desk.line.size() > 0);
        if (old != null && owned && !admin && !old.creator().equals(clientId)) {
            return new Outcome.Refused(
                    Outcome.Refusal.FORBIDDEN, "Only the lock's creator or an admin may change its settings");
        }
        boolean created = old == null || !old.pinned();
        desk.define(new Header.Definition(settings, old == null || created ? clientId : old.creator(), true));
        desk.vouch();
        return Inspect.describe(desk, created);
    }
}
