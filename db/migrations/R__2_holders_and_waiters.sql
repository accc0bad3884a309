CREATE OR REPLACE VIEW holdfast.live_sequencer AS
SELECT * FROM (
    SELECT s.lock_name, s.number, s.id, s.joined_at, s.client_id, coalesce(s.client_name, s.client_id) AS client_name,
           s.owner, s.note,
           coalesce(s.shared, false) AS shared, s.lease_id, coalesce(s.cached, false) AS cached,
           coalesce(s.detect_deadlock, false) AS detect_deadlock, s.group_digest, s.fence, s.granted_at,
           s.recalled_at, coalesce(s.in_use, false) AS in_use, s.evicted_by, s.wait_until,
           CASE WHEN s.fence IS NOT NULL THEN 'held'
                WHEN s.wait_until > clock_timestamp() THEN 'waiting'
                ELSE 'queued' END AS state,
           CASE WHEN s.lease_id IS NULL THEN greatest(s.expires_at, s.wait_until + s.ttl_ms * interval '1 ms')
                -- Asked in index order, or a small table of leases would be scanned again for each of a long line.
                ELSE (SELECT CASE WHEN l.id = s.lease_id AND l.ending IS NULL THEN least(l.expires_at, s.expires_at) END
                      FROM holdfast.lease l WHERE l.id >= s.lease_id ORDER BY l.id LIMIT 1) END AS expires_at,
           s.held
    FROM (
        SELECT name AS lock_name, number, id, joined_at, client_id, client_name, owner, note, shared, lease_id, cached,
               detect_deadlock, group_digest, keeps_place, ttl_ms, expires_at, wait_until, fence, granted_at,
               recalled_at, in_use, evicted_by, evict_now,
               true AS held -- A constant, so that a search for waiters skips this table.
        FROM holdfast.lock WHERE id IS NOT NULL
        UNION ALL
        SELECT lock_name, number, id, joined_at, client_id, client_name, owner, note, shared, lease_id, cached,
               detect_deadlock, group_digest, keeps_place, ttl_ms, expires_at, greatest(wait_until, grace_until), fence,
               granted_at, recalled_at, in_use, evicted_by, evict_now, fence IS NOT NULL
        FROM holdfast.sequencer
    ) s
    WHERE (s.wait_until IS NULL OR s.keeps_place OR s.wait_until > clock_timestamp())
      AND (s.evicted_by IS NULL OR (s.fence IS NOT NULL AND s.evict_now IS NOT TRUE))
) s
WHERE s.expires_at > clock_timestamp();

COMMENT ON VIEW holdfast.live_sequencer IS 'Internal, and free to change: every sequencer that has not ended, swept or not.';

CREATE OR REPLACE VIEW holdfast.holders AS
SELECT lock_name, number AS sequencer, state, client_id, client_name, owner, note, granted_at AS since, expires_at,
       fence, CASE WHEN shared THEN 'shared' ELSE 'exclusive' END AS mode, cached,
       recalled_at IS NOT NULL AS recalled, evicted_by
FROM holdfast.live_sequencer
WHERE fence IS NOT NULL;

COMMENT ON VIEW holdfast.holders IS 'Who holds which lock now. One row for each holder.';
COMMENT ON COLUMN holdfast.holders.lock_name IS 'The name of the lock.';
COMMENT ON COLUMN holdfast.holders.sequencer IS 'Its number in the lock''s line.';
COMMENT ON COLUMN holdfast.holders.state IS 'Always held.';
COMMENT ON COLUMN holdfast.holders.client_id IS 'The sub of the bearer token that took it.';
COMMENT ON COLUMN holdfast.holders.client_name IS 'That token''s upn or preferred_username, or else its sub.';
COMMENT ON COLUMN holdfast.holders.owner IS 'The caller''s label for its host or thread. It proves nothing.';
COMMENT ON COLUMN holdfast.holders.note IS 'The caller''s reason. It proves nothing.';
COMMENT ON COLUMN holdfast.holders.since IS 'When it was granted.';
COMMENT ON COLUMN holdfast.holders.expires_at IS 'When the hold ends unless it is renewed.';
COMMENT ON COLUMN holdfast.holders.fence IS 'Higher than that of every earlier grant of this name.';
COMMENT ON COLUMN holdfast.holders.mode IS 'exclusive or shared.';
COMMENT ON COLUMN holdfast.holders.cached IS 'Whether its client keeps locks while idle, so that it may not be in use.';
COMMENT ON COLUMN holdfast.holders.recalled IS 'Whether someone is in line behind it.';
COMMENT ON COLUMN holdfast.holders.evicted_by IS 'Who evicted it. It is then invalid, but blocks the line until it releases or expires.';

CREATE OR REPLACE VIEW holdfast.waiters AS
SELECT lock_name, number AS sequencer, state, client_id, client_name, owner, note, joined_at AS since, expires_at,
       CASE WHEN shared THEN 'shared' ELSE 'exclusive' END AS mode,
       CASE WHEN state = 'waiting' THEN wait_until END AS wait_until
FROM holdfast.live_sequencer
WHERE NOT held;

COMMENT ON VIEW holdfast.waiters IS 'Who is in line for which lock now. Order by sequencer for the order of a line.';
COMMENT ON COLUMN holdfast.waiters.lock_name IS 'The name of the lock.';
COMMENT ON COLUMN holdfast.waiters.sequencer IS 'Its number in the lock''s line.';
COMMENT ON COLUMN holdfast.waiters.state IS 'waiting if it is asking for the lock; queued if it only has a place.';
COMMENT ON COLUMN holdfast.waiters.client_id IS 'The sub of the bearer token that took it.';
COMMENT ON COLUMN holdfast.waiters.client_name IS 'That token''s upn or preferred_username, or else its sub.';
COMMENT ON COLUMN holdfast.waiters.owner IS 'The caller''s label for its host or thread. It proves nothing.';
COMMENT ON COLUMN holdfast.waiters.note IS 'The caller''s reason. It proves nothing.';
COMMENT ON COLUMN holdfast.waiters.since IS 'When it joined the line.';
COMMENT ON COLUMN holdfast.waiters.expires_at IS 'When it ends unless it is renewed.';
COMMENT ON COLUMN holdfast.waiters.mode IS 'exclusive or shared.';
COMMENT ON COLUMN holdfast.waiters.wait_until IS 'When it stops asking.';
