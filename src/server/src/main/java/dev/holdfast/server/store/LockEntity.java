package dev.holdfast.server.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.holdfast.core.Header;
import dev.holdfast.core.Lock;
import dev.holdfast.core.Micros;
import dev.holdfast.core.Sequencer;
import dev.holdfast.core.Settings;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lock's row: its header, and one of its holders. */
@Entity
@Table(schema = "holdfast", name = "lock")
class LockEntity extends SequencerColumns {
    @Id
    String name;

    long version;

    @Nullable
    String creator;

    @Nullable
    Boolean pinned;

    @Nullable
    String policy;

    @Nullable
    Integer permits;

    @Nullable
    Long lockDelayMs;

    @Nullable
    Long maxHoldMs;

    @Nullable
    Long recallGraceMs;

    long nextNumber;
    long lastFence;
    String lastClientId;

    @Nullable
    Instant delayedUntil;

    @Nullable
    Instant watchedUntil;

    @Nullable
    Long calledId;

    @Nullable
    Instant dueAt;

    @Nullable
    Long number;

    /** For rows that do not come through Hibernate. */
    void readLock(ResultSet row) throws SQLException {
        name = row.getString("name");
        version = row.getLong("version");
        creator = row.getString("creator");
        pinned = row.getBoolean("pinned");
        policy = row.getString("policy");
        permits = row.getInt("permits");
        lockDelayMs = row.getObject("lock_delay_ms", Long.class);
        maxHoldMs = row.getObject("max_hold_ms", Long.class);
        recallGraceMs = row.getObject("recall_grace_ms", Long.class);
        nextNumber = row.getLong("next_number");
        lastFence = row.getLong("last_fence");
        lastClientId = row.getString("last_client_id");
        delayedUntil = Sql.optionalInstant(row, "delayed_until");
        watchedUntil = Sql.optionalInstant(row, "watched_until");
        calledId = row.getObject("called_id", Long.class);
        dueAt = Sql.optionalInstant(row, "due_at");
        number = row.getObject("number", Long.class);
        if (number != null) {
            readSequencer(row);
        }
    }

    StoredLock toStoredLock(List<Sequencer> restOfLine) {
        Header header = new Header(
                creator == null ? null : new Header.Definition(settings(), creator, Boolean.TRUE.equals(pinned)),
                nextNumber,
                lastFence,
                lastClientId,
                Timestamps.micros(delayedUntil, 0),
                Timestamps.micros(watchedUntil, 0),
                requireNonNullElse(calledId, 0L),
                Timestamps.micros(dueAt, Micros.NEVER));
        List<Sequencer> line = new ArrayList<>(restOfLine);
        if (number != null) {
            line.add(toSequencer(number));
        }
        return new StoredLock(new Lock(name, header, line), version, requireNonNullElse(number, 0L));
    }

    private Settings settings() {
        return new Settings(
                requireNonNull(policy).intern(),
                requireNonNull(permits),
                requireNonNullElse(lockDelayMs, 0L),
                maxHoldMs,
                recallGraceMs);
    }

    /** Writes a whole row, in the table's order, but for the times that are now. */
    static void write(Rows row, Lock lock, long version, long now, @Nullable Sequencer holder) {
        Header header = lock.header();
        Header.Definition definition = header.definition();
        row.text(lock.name()).number(version).none(1);
        if (definition == null) {
            row.none(7);
        } else {
            Settings settings = definition.settings();
            row.text(definition.creator()).flag(definition.pinned()).text(settings.policy());
            row.number(settings.permits()).nonZero(settings.lockDelayMs());
            row.number(settings.maxHoldMs()).number(settings.recallGraceMs());
        }
        row.number(header.nextNumber()).number(header.lastFence()).text(header.lastClientId());
        row.time(header.delayedUntil()).time(header.watchedUntil());
        row.nonZero(header.calledId()).time(header.dueAt());
        if (holder == null) {
            row.none(SequencerColumns.COUNT);
        } else {
            SequencerColumns.write(row, holder, now);
        }
    }
}
