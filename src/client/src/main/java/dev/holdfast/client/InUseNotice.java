package dev.holdfast.client;

import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/** Answers the recall of a claim that the service thinks may be idle, so that a try is told "busy" without delay. */
final class InUseNotice {
    /** Most holds of a busy lock are over by then, and their release is the answer. */
    private static final long DELAY = 2 * Nanos.MILLISECOND;

    private final Claim claim;
    private int underWay;

    InUseNotice(Claim claim) {
        this.claim = claim;
    }

    void send() {
        if (claim.cached && underWay == 0) {
            underWay = claim.names.size();
            for (int i = 0; i < claim.names.size(); i++) {
                claim.lease.engine.outbox.add(new ForOneLock(claim.part(i).token()), DELAY);
            }
        }
    }

    private final class ForOneLock implements Errand {
        private final String token;

        ForOneLock(String token) {
            this.token = token;
        }

        @Override
        public @Nullable Call call() {
            return claim.isInUse() && !claim.lease.isOver() ? new Call.InUse(token) : null;
        }

        @Override
        public boolean answered(int status, JsonObject result) {
            underWay--;
            return false;
        }

        @Override
        public boolean failed(HoldfastException failure, boolean hopeless) {
            return true;
        }
    }
}
