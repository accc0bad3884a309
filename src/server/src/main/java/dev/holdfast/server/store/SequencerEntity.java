package dev.holdfast.server.store;

import dev.holdfast.core.Sequencer;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A sequencer that is not on its lock's row. */
@Entity
@Table(schema = "holdfast", name = "sequencer")
class SequencerEntity extends SequencerColumns {
    /** A place in a line. */
    @Embeddable
    record Key(String lockName, long number) implements Serializable {}

    @EmbeddedId
    Key place;

    /** For a row that does not come through Hibernate. */
    static Sequencer read(ResultSet row) throws SQLException {
        SequencerEntity entity = new SequencerEntity();
        entity.readSequencer(row);
        return entity.toSequencer(row.getLong("number"));
    }

    Sequencer toSequencer() {
        return toSequencer(place.number());
    }
}
