package dev.holdfast.server.service;

import dev.holdfast.core.Lease;
import dev.holdfast.core.Outcome;
import dev.holdfast.core.Place;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.store.Hint;

/** The far end of an event stream. No method may block, as the committer calls them. */
public interface Subscriber {
    Caller caller();

    boolean isOpen();

    void comment(String text);

    /** Ends the stream after what has been sent so far. */
    void close();

    /** One who follows a lease's sequencers. */
    interface OfLease extends Subscriber {
        /** A {@code granted}, {@code recalled} or {@code expiring} event. */
        void standing(String event, Place place);

        void lost(Hint loss);

        /** The {@code expiring} event of a lease that has no sequencers. */
        void expiring(Lease lease);
    }

    /** One who follows a lock's holders. */
    interface OfLock extends Subscriber {
        void show(Outcome.Described lock);
    }
}
