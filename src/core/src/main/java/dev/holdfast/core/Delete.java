package dev.holdfast.core;

import dev.holdfast.core.Outcome.Refusal;
import dev.holdfast.core.Outcome.Refused;

/** Deletes an idle lock. Its last fence stays behind, so that fences still rise if it is made again. */
public final class Delete extends Action.OnLock {
    private final String clientId;
    private final boolean admin;

    public Delete(String lock, String clientId, boolean admin) {
        super(lock);
        this.clientId = clientId;
        this.admin = admin;
    }

    @Override
    Outcome apply(Desk desk) {
        Header.Definition definition = desk.lock.definition;
        if (definition == null) {
            return Outcome.NO_SUCH_LOCK;
        } else if (!admin && !definition.creator().equals(clientId)) {
            return new Refused(Refusal.FORBIDDEN, "Only the lock's creator or an admin may delete it");
        } else if (desk.line.size() > 0) {
            return new Refused(Refusal.IN_USE, "The lock has " + desk.line.size() + " live sequencer(s)");
        } else if (desk.lock.delayedUntil > desk.now) {
            return new Refused(Refusal.IN_USE, "The lock has a delay running");
        }
        desk.define(null);
        desk.lock.nextNumber = 1;
        return Outcome.DONE;
    }
}
