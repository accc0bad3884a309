-- None of these reads the whole of holdfast.lock or holdfast.finished_hold, so their size does not matter.

-- Everyone in line is paired with one obstacle, and only the first in line with the others: pairing all with all
-- would make a hundred million rows of a full line behind as many shared holders.
CREATE OR REPLACE VIEW holdfast.blocking AS
WITH granted AS MATERIALIZED (
    SELECT locktype, relation, classid, objid, objsubid, mode, pid, virtualtransaction FROM pg_catalog.pg_locks
    WHERE granted AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
), asserting AS MATERIALIZED (
    -- pg_locks shows a bigint key as its two halves.
    SELECT (k.classid::bigint << 32) | k.objid::bigint AS key, k.pid, a.usename::text AS role, a.application_name,
           a.xact_start
    FROM granted k LEFT JOIN pg_catalog.pg_stat_activity a USING (pid)
    WHERE k.locktype = 'advisory' AND k.objsubid = 1 AND k.mode = 'ShareLock'
      -- A node shares the key too while it checks for such transactions, but only assert_held goes on to read this view.
      AND k.virtualtransaction IN (SELECT virtualtransaction FROM granted
                                   WHERE relation = 'holdfast.live_sequencer'::regclass)
)
SELECT lined.lock_name, blocked.*
FROM (SELECT DISTINCT lock_name FROM holdfast.sequencer WHERE fence IS NULL) lined, LATERAL (
    WITH line AS MATERIALIZED (
        SELECT number, state, shared, fence, client_id, client_name, owner, note, joined_at, granted_at, expires_at
        FROM holdfast.live_sequencer WHERE lock_name = lined.lock_name
    ), queue AS MATERIALIZED (
        SELECT *, row_number() OVER (ORDER BY number) AS position FROM line WHERE fence IS NULL
    ), settings AS MATERIALIZED (
        SELECT policy, delayed_until,
               (SELECT count(*) FROM line WHERE fence IS NOT NULL) >= coalesce(permits, 1) AS is_full
        FROM holdfast.lock WHERE name = lined.lock_name
    ), cause AS (
        SELECT 1 AS rank, 'held' AS reason, number, shared, client_id, client_name, owner, note, granted_at AS since,
               expires_at AS until, NULL::integer AS pid, NULL AS role, NULL AS application
        FROM line WHERE fence IS NOT NULL
        UNION ALL
        SELECT 2, 'assert_held', NULL, NULL, NULL, NULL, NULL, NULL, xact_start, NULL, pid, role, application_name
        FROM asserting WHERE key = holdfast.grant_key(lined.lock_name)
        UNION ALL
        SELECT 3, 'delayed', NULL, NULL, NULL, NULL, NULL, NULL, NULL, delayed_until, NULL, NULL, NULL
        FROM settings WHERE delayed_until > clock_timestamp()
        UNION ALL
        (SELECT 4, 'reserved', number, NULL, client_id, client_name, owner, note, joined_at, expires_at, NULL, NULL, NULL
         FROM queue WHERE state = 'waiting' OR (SELECT policy FROM settings) IS DISTINCT FROM 'slim'
         ORDER BY number LIMIT 1)
    ), obstacle AS MATERIALIZED (
        -- What stands in the way of a shared claim, and of an exclusive one.
        SELECT cause.*, wants_shared, row_number() OVER (PARTITION BY wants_shared ORDER BY rank, number, pid) AS nth
        FROM cause, (VALUES (true), (false)) claim(wants_shared)
        WHERE reason <> 'held' OR shared <> wants_shared OR (NOT shared AND (SELECT is_full FROM settings))
    ), chief AS MATERIALIZED (
        SELECT * FROM obstacle WHERE nth = 1
    )
    SELECT w.number AS sequencer, w.position, w.state, CASE WHEN w.shared THEN 'shared' ELSE 'exclusive' END AS mode,
           w.client_id, w.client_name, w.owner, w.note, w.joined_at AS since, clock_timestamp() - w.joined_at AS waited,
           o.reason, o.number AS blocker_sequencer, o.client_id AS blocker_client_id,
           o.client_name AS blocker_client_name, o.owner AS blocker_owner, o.note AS blocker_note,
           o.since AS blocker_since, o.until AS blocker_until, o.pid AS blocker_pid, o.role AS blocker_role,
           o.application AS blocker_application
    FROM queue w, LATERAL (
        SELECT * FROM chief WHERE wants_shared = w.shared AND (reason <> 'reserved' OR number < w.number)
        UNION ALL
        SELECT * FROM obstacle WHERE w.position = 1 AND wants_shared = w.shared AND nth > 1 AND reason <> 'reserved'
        OFFSET 0) o
) blocked;

COMMENT ON VIEW holdfast.blocking IS 'Who waits for whom, and why. One row for each sequencer that is held up, with its chief obstacle; the first in line has a row for each of its obstacles.';
COMMENT ON COLUMN holdfast.blocking.lock_name IS 'The name of the lock.';
COMMENT ON COLUMN holdfast.blocking.sequencer IS 'The waiter''s number in the lock''s line.';
COMMENT ON COLUMN holdfast.blocking.position IS 'Its place in line, from 1, not counting holders.';
COMMENT ON COLUMN holdfast.blocking.state IS 'waiting if it is asking for the lock; queued if it only has a place.';
COMMENT ON COLUMN holdfast.blocking.mode IS 'What it wants: exclusive or shared.';
COMMENT ON COLUMN holdfast.blocking.client_id IS 'The sub of the waiter''s bearer token.';
COMMENT ON COLUMN holdfast.blocking.client_name IS 'That token''s upn or preferred_username, or else its sub.';
COMMENT ON COLUMN holdfast.blocking.owner IS 'The waiter''s label for its host or thread. It proves nothing.';
COMMENT ON COLUMN holdfast.blocking.note IS 'The waiter''s reason. It proves nothing.';
COMMENT ON COLUMN holdfast.blocking.since IS 'When it joined the line.';
COMMENT ON COLUMN holdfast.blocking.waited IS 'How long ago that was.';
COMMENT ON COLUMN holdfast.blocking.reason IS 'held (by the blocker), assert_held (an open transaction relies on a grant), delayed (minHoldMs or lockDelayMs), or reserved (the blocker is ahead in line).';
COMMENT ON COLUMN holdfast.blocking.blocker_sequencer IS 'For held and reserved: the blocker''s number, as holdfast.evict takes it.';
COMMENT ON COLUMN holdfast.blocking.blocker_client_id IS 'The sub of the blocker''s bearer token.';
COMMENT ON COLUMN holdfast.blocking.blocker_client_name IS 'That token''s upn or preferred_username, or else its sub.';
COMMENT ON COLUMN holdfast.blocking.blocker_owner IS 'The blocker''s label for its host or thread.';
COMMENT ON COLUMN holdfast.blocking.blocker_note IS 'The blocker''s reason.';
COMMENT ON COLUMN holdfast.blocking.blocker_since IS 'When the blocker was granted, joined the line, or began its transaction. The last needs pg_read_all_stats.';
COMMENT ON COLUMN holdfast.blocking.blocker_until IS 'When the blocker expires unless it is renewed, or when the delay ends.';
COMMENT ON COLUMN holdfast.blocking.blocker_pid IS 'For assert_held: the backend, as in pg_stat_activity. Null for a prepared transaction.';
COMMENT ON COLUMN holdfast.blocking.blocker_role IS 'For assert_held: the role that the backend logged in as.';
COMMENT ON COLUMN holdfast.blocking.blocker_application IS 'For assert_held: the backend''s application_name.';

-- Told that a name is common, the planner looks for its newest holds by reading all history backwards, which takes
-- long once that lock has gone quiet.
ALTER TABLE holdfast.finished_hold ALTER lock_name SET STATISTICS 0;

CREATE OR REPLACE VIEW holdfast.history AS
SELECT id, lock_name, number AS sequencer, fence, CASE WHEN shared THEN 'shared' ELSE 'exclusive' END AS mode,
       client_id, coalesce(client_name, client_id) AS client_name, owner, note, joined_at, granted_at, ended_at,
       granted_at - joined_at AS waited, ended_at - granted_at AS held, ending, evicted_by
FROM holdfast.finished_hold
ORDER BY id DESC;

COMMENT ON VIEW holdfast.history IS 'Every finished hold that is still kept, newest first. Search by lock_name or id; no index leads to the other columns.';
COMMENT ON COLUMN holdfast.history.id IS 'Rises in the order in which the holds were recorded.';
COMMENT ON COLUMN holdfast.history.lock_name IS 'The name of the lock.';
COMMENT ON COLUMN holdfast.history.sequencer IS 'Its number in the lock''s line.';
COMMENT ON COLUMN holdfast.history.fence IS 'The fence of its grant.';
COMMENT ON COLUMN holdfast.history.mode IS 'exclusive or shared.';
COMMENT ON COLUMN holdfast.history.client_id IS 'The sub of the bearer token that took it.';
COMMENT ON COLUMN holdfast.history.client_name IS 'That token''s upn or preferred_username, or else its sub.';
COMMENT ON COLUMN holdfast.history.owner IS 'The caller''s label for its host or thread. It proves nothing.';
COMMENT ON COLUMN holdfast.history.note IS 'The caller''s reason. It proves nothing.';
COMMENT ON COLUMN holdfast.history.joined_at IS 'When it joined the line.';
COMMENT ON COLUMN holdfast.history.granted_at IS 'When it was granted.';
COMMENT ON COLUMN holdfast.history.ended_at IS 'When it ended.';
COMMENT ON COLUMN holdfast.history.waited IS 'From joining the line to the grant.';
COMMENT ON COLUMN holdfast.history.held IS 'From the grant to the end.';
COMMENT ON COLUMN holdfast.history.ending IS 'released, revoked, expired or evicted.';
COMMENT ON COLUMN holdfast.history.evicted_by IS 'The client that evicted it, or sql: and the role that called holdfast.evict.';

CREATE OR REPLACE VIEW holdfast.contention AS
SELECT lock_name, count(*) FILTER (WHERE held IS NULL) AS waiters, count(held) AS holds,
       count(held) FILTER (WHERE waited > '0') AS contended_holds, sum(waited) AS total_wait, max(waited) AS longest_wait,
       coalesce(sum(held), '0') AS total_held
FROM (
    SELECT lock_name, clock_timestamp() - since AS waited, NULL AS held FROM holdfast.waiters
    UNION ALL
    SELECT lock_name, waited, held FROM (SELECT lock_name, waited, held, ended_at FROM holdfast.history LIMIT 10000) recent
    WHERE ended_at > statement_timestamp() - interval '1 hour'
) claims
GROUP BY lock_name
ORDER BY total_wait DESC, holds DESC, lock_name;

COMMENT ON VIEW holdfast.contention IS 'The hottest locks, most waited for first. It covers those in line now and recent holds: those of the last hour, among the newest 10,000 of all locks.';
COMMENT ON COLUMN holdfast.contention.lock_name IS 'The name of the lock.';
COMMENT ON COLUMN holdfast.contention.waiters IS 'How many are in line now.';
COMMENT ON COLUMN holdfast.contention.holds IS 'How many holds ended recently.';
COMMENT ON COLUMN holdfast.contention.contended_holds IS 'How many of those had to wait.';
COMMENT ON COLUMN holdfast.contention.total_wait IS 'The waits of the recent holds, and so far of those in line, added up.';
COMMENT ON COLUMN holdfast.contention.longest_wait IS 'The longest of those waits.';
COMMENT ON COLUMN holdfast.contention.total_held IS 'The lengths of the recent holds, added up.';
