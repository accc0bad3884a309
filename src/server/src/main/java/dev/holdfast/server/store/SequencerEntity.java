package dev.holdfast.server.store;

import dev.holdfast.core.Sequencer;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.io.Serializable;

/** A sequencer that is not on its lock's row. */
@Entity
@Table(schema = "holdfast", name = "sequencer")
class SequencerEntity extends SequencerColumns {
    /** A place in a line. */
    @Embeddable
    record Key(String lockName, long number) implements Serializable {}

    @EmbeddedId
    Key place;

    Sequencer toSequencer() {
        return toSequencer(place.number());
    }
}
