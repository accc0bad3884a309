-- What the service calls. The rules themselves are in Java; these functions only store what they decided.
-- Planner settings are pinned because a plan made while a table was empty would otherwise scan it once it is large.
-- A release that changes a function's arguments must drop the old form here.

CREATE OR REPLACE FUNCTION holdfast.grant_key(lock_name text) RETURNS bigint
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN pg_catalog.hashtextextended(lock_name COLLATE "C", 7525351559069971316);

COMMENT ON FUNCTION holdfast.grant_key IS 'The advisory lock that assert_held shares, and that a grant or a new row must get alone.';

-- Settings are local to the transaction, so that they hold behind a pooler too.
CREATE OR REPLACE FUNCTION holdfast.commit_durably() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_commit') NOT IN ('on', 'remote_apply') THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    -- A warning is the only sign that the wait for the standby was cancelled.
    IF current_setting('client_min_messages') = 'error' THEN
        PERFORM set_config('client_min_messages', 'warning', true);
    END IF;
END
$$;

-- Locks, and the lines of some of them, in one snapshot and with no row lock. A row with no version is a further sequencer.
CREATE OR REPLACE FUNCTION holdfast.read_locks(names text[], lined text[]) RETURNS SETOF holdfast.lock
    LANGUAGE plpgsql STABLE
    SET enable_seqscan = off SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off
AS $$
BEGIN
    RETURN QUERY
        SELECT lock_name, NULL::bigint, NULL::timestamptz, NULL, NULL::boolean, NULL, NULL::integer, NULL::bigint,
               NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint, NULL, NULL::timestamptz, NULL::timestamptz,
               NULL::bigint, NULL::timestamptz, number, id, joined_at, client_id, client_name, claim_id, owner, note,
               shared, lease_id, min_hold_ms, cached, detect_deadlock, group_digest, keeps_place, ttl_ms, expires_at,
               code, wait_until, grace_until, fence, granted_at, recalled_at, in_use, evicted_by, evict_now, evict_applied
        FROM holdfast.sequencer WHERE lock_name = ANY (lined)
        UNION ALL
        SELECT * FROM holdfast.lock WHERE name = ANY (names);
END
$$;

-- The number and the stamp of each sequencer of a line, in turn.
CREATE OR REPLACE FUNCTION holdfast.line_outline(name text) RETURNS bigint[]
    LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off
AS $$
BEGIN
    RETURN ARRAY(SELECT unnest(ARRAY[number, coalesce(stamp, 0)])
                 FROM holdfast.sequencer WHERE lock_name = name ORDER BY number);
END
$$;

CREATE OR REPLACE FUNCTION holdfast.read_sequencers(name text, numbers bigint[]) RETURNS SETOF holdfast.sequencer
    LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off
AS $$
BEGIN
    RETURN QUERY
        SELECT s.* FROM unnest(numbers) wanted,
             LATERAL (SELECT * FROM holdfast.sequencer WHERE lock_name = name AND number = wanted OFFSET 0) s;
END
$$;

-- Those of these locks that a step has not written.
CREATE OR REPLACE FUNCTION holdfast.unstamped(names text[], stamp bigint) RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(SELECT wanted FROM unnest(names) wanted
                 LEFT JOIN holdfast.lock l ON l.name = ANY (ARRAY[wanted]) WHERE l.version IS DISTINCT FROM stamp);
END
$$;

-- Writes one step, and returns the locks that it left alone because their version is not the one that the rules saw.
-- If an assumption of the whole step is wrong, it writes nothing and returns null.
-- Joins say "key = ANY (ARRAY[x])", which leaves only a look-up for each row. With "key = x" the planner may walk the
-- whole index instead, and it keeps that plan while the table grows.
CREATE OR REPLACE FUNCTION holdfast.write_step(
    stamp          bigint,                    -- the new version
    decided_at     timestamptz,               -- stands in for some null times below, as parsing a time is slow
    valid_until    timestamptz,               -- when the decisions stop holding; null if the rows are locked
    assumed_floor  bigint,
    live_leases    bigint[],                  -- in order; they must still be live,
    lease_expiries timestamptz[],             -- with these expiries
    capped_leases  holdfast.lease[],          -- likewise, and stay locked, so that no renewal misses a new cap
    read_locks     text[],
    read_versions  bigint[],                  -- 0 for a name with no row
    new_locks      holdfast.lock[],
    changed_locks  holdfast.lock[],           -- each with the version that the rules saw
    freed_locks    text[],                    -- their rows only lose their holder
    freed_versions bigint[],
    put_sequencers holdfast.sequencer[],
    gone_locks     text[],
    gone_numbers   bigint[],
    caps           holdfast.uncovered[],      -- with no expiry, one to remove
    finished       holdfast.finished_hold[],
    hints          holdfast.hint[],
    wake_others    boolean,
    vouches        boolean)                   -- whether a reply says that what was read is durable
    RETURNS text[] LANGUAGE plpgsql
    SET lock_timeout = '25ms' SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
    SET enable_bitmapscan = off SET plan_cache_mode = force_generic_plan SET jit = off
AS $$
DECLARE
    missed   text[] := '{}';
    matched  integer;
    inserted integer;
    changed  integer;
    freed    integer;
BEGIN
    IF valid_until IS NOT NULL AND (clock_timestamp() < decided_at OR clock_timestamp() >= valid_until) THEN
        RETURN NULL;
    END IF;

    IF live_leases IS NOT NULL THEN
        IF lease_expiries <> ARRAY(SELECT expires_at FROM holdfast.lease
                                   WHERE id = ANY (live_leases) AND ending IS NULL ORDER BY id) THEN
            RETURN NULL;
        END IF;
    END IF;

    IF capped_leases IS NOT NULL THEN
        UPDATE holdfast.lease SET ttl_ms = ttl_ms
        WHERE id = ANY (ARRAY(
                     SELECT l.id FROM unnest(capped_leases) seen JOIN holdfast.lease l ON l.id = ANY (ARRAY[seen.id])
                     WHERE l.expires_at = seen.expires_at AND l.ending IS NULL
                     FOR NO KEY UPDATE OF l SKIP LOCKED));
        GET DIAGNOSTICS matched = ROW_COUNT;
        IF matched < cardinality(capped_leases) THEN
            RETURN NULL;
        END IF;
    END IF;

    IF read_locks IS NOT NULL THEN
        missed := ARRAY(
            SELECT seen.name
            FROM unnest(read_locks, read_versions) seen(name, version)
            LEFT JOIN holdfast.lock l ON l.name = ANY (ARRAY[seen.name])
            WHERE coalesce(l.version, 0) <> seen.version);
    END IF;

    IF new_locks IS NOT NULL THEN
        -- The checks keep the insert from waiting for another node's uncommitted row of the same name.
        -- OFFSET 0 keeps the planner from reading all names into a hash table, as it would while they are few.
        INSERT INTO holdfast.lock
        SELECT name, stamp, decided_at, creator, pinned, policy, permits, lock_delay_ms, max_hold_ms, recall_grace_ms,
               next_number, last_fence, last_client_id, delayed_until, watched_until, called_id, due_at, number, id,
               CASE WHEN id IS NOT NULL THEN coalesce(joined_at, decided_at) END, client_id, client_name, claim_id,
               owner, note, shared, lease_id, min_hold_ms, cached, detect_deadlock, group_digest, keeps_place, ttl_ms,
               expires_at, code, NULL, NULL, fence, CASE WHEN id IS NOT NULL THEN coalesce(granted_at, decided_at) END,
               recalled_at, in_use, evicted_by, evict_now, evict_applied
        FROM unnest(new_locks) c
        WHERE (SELECT fence FROM holdfast.fence_floor WHERE only_row) <= assumed_floor
          AND CASE WHEN NOT EXISTS (SELECT FROM holdfast.lock l WHERE l.name = c.name OFFSET 0)
                   THEN pg_try_advisory_xact_lock(holdfast.grant_key(c.name)) END
        ON CONFLICT (name) DO NOTHING;
        GET DIAGNOSTICS inserted = ROW_COUNT;
        IF inserted < cardinality(new_locks) THEN
            missed := missed || holdfast.unstamped(ARRAY(SELECT name FROM unnest(new_locks)), stamp);
        END IF;
    END IF;

    IF changed_locks IS NOT NULL THEN
        UPDATE holdfast.lock l
        SET version = stamp, used_at = decided_at, creator = c.creator, pinned = c.pinned, policy = c.policy,
            permits = c.permits, lock_delay_ms = c.lock_delay_ms, max_hold_ms = c.max_hold_ms,
            recall_grace_ms = c.recall_grace_ms, next_number = c.next_number, last_fence = c.last_fence,
            last_client_id = c.last_client_id, delayed_until = c.delayed_until, watched_until = c.watched_until,
            called_id = c.called_id, due_at = c.due_at, number = c.number, id = c.id,
            joined_at = CASE WHEN c.id IS NOT NULL THEN coalesce(c.joined_at, decided_at) END,
            granted_at = CASE WHEN c.id IS NOT NULL THEN coalesce(c.granted_at, decided_at) END,
            lease_id = CASE WHEN c.id IS NULL THEN l.lease_id ELSE c.lease_id END,
            client_id = c.client_id, client_name = c.client_name, claim_id = c.claim_id, owner = c.owner,
            note = c.note, shared = c.shared, min_hold_ms = c.min_hold_ms, cached = c.cached,
            detect_deadlock = c.detect_deadlock, group_digest = c.group_digest, keeps_place = c.keeps_place,
            ttl_ms = c.ttl_ms, expires_at = c.expires_at, code = c.code, fence = c.fence, recalled_at = c.recalled_at,
            in_use = c.in_use, evicted_by = c.evicted_by, evict_now = c.evict_now, evict_applied = c.evict_applied
        FROM unnest(changed_locks) c
        WHERE l.name = ANY (ARRAY[c.name]) AND l.version = c.version
          AND (c.last_fence = l.last_fence OR pg_try_advisory_xact_lock(holdfast.grant_key(c.name)));
        GET DIAGNOSTICS changed = ROW_COUNT;
        IF changed < cardinality(changed_locks) THEN
            missed := missed || holdfast.unstamped(ARRAY(SELECT name FROM unnest(changed_locks)), stamp);
        END IF;
    END IF;

    IF freed_locks IS NOT NULL THEN
        UPDATE holdfast.lock l
        SET version = stamp, used_at = decided_at, number = NULL, id = NULL, joined_at = NULL, client_id = NULL,
            client_name = NULL, claim_id = NULL, owner = NULL, note = NULL, shared = NULL, min_hold_ms = NULL,
            cached = NULL, detect_deadlock = NULL, group_digest = NULL, keeps_place = NULL, ttl_ms = NULL,
            expires_at = NULL, code = NULL, fence = NULL, granted_at = NULL, recalled_at = NULL, in_use = NULL,
            evicted_by = NULL, evict_now = NULL, evict_applied = NULL
        FROM (SELECT unnest(freed_locks) AS name, unnest(freed_versions) AS version) seen
        WHERE l.name = ANY (ARRAY[seen.name]) AND l.version = seen.version;
        GET DIAGNOSTICS freed = ROW_COUNT;
        IF freed < cardinality(freed_locks) THEN
            missed := missed || holdfast.unstamped(freed_locks, stamp);
        END IF;
    END IF;

    IF gone_locks IS NOT NULL THEN
        DELETE FROM holdfast.sequencer s
        USING (SELECT unnest(gone_locks) AS lock_name, unnest(gone_numbers) AS number) gone
        WHERE s.lock_name = ANY (ARRAY[gone.lock_name]) AND s.number = gone.number
          AND gone.lock_name <> ALL (missed);
    END IF;

    IF put_sequencers IS NOT NULL THEN
        INSERT INTO holdfast.sequencer SELECT * FROM unnest(put_sequencers) c WHERE c.lock_name <> ALL (missed);
    END IF;

    IF caps IS NOT NULL THEN
        DELETE FROM holdfast.uncovered u USING unnest(caps) c
        WHERE u.lease_id = ANY (ARRAY[c.lease_id]) AND u.sequencer_id = c.sequencer_id
          AND c.lock_name <> ALL (missed);
        INSERT INTO holdfast.uncovered
        SELECT * FROM unnest(caps) c WHERE c.expires_at IS NOT NULL AND c.lock_name <> ALL (missed);
    END IF;

    IF finished IS NOT NULL THEN
        INSERT INTO holdfast.finished_hold (lock_name, number, fence, shared, client_id, client_name, owner, note,
                                            joined_at, granted_at, ended_at, ending, evicted_by)
        SELECT lock_name, number, fence, shared, client_id, client_name, owner, note, coalesce(joined_at, granted_at),
               granted_at, coalesce(ended_at, decided_at), ending, evicted_by
        FROM unnest(finished) WHERE lock_name <> ALL (missed);
    END IF;

    IF hints IS NOT NULL THEN
        INSERT INTO holdfast.hint
        SELECT pg_current_xact_id(), clock_timestamp(), node, kind, lock_name, sequencer_id, number, lease_id, claim_id,
               ending, cycle
        FROM unnest(hints) c WHERE c.lock_name <> ALL (missed);
        IF wake_others THEN
            PERFORM pg_notify('holdfast', hints[1].node::text);
        END IF;
    END IF;

    -- What is visible may not be on the standby yet. Only a commit that has logged something waits for it.
    IF vouches AND coalesce(greatest(inserted, changed, freed), 0) = 0
       AND current_setting('synchronous_standby_names') <> '' THEN
        PERFORM pg_logical_emit_message(true, 'holdfast', ''::text);
    END IF;

    IF current_setting('synchronous_commit') <> 'on' OR current_setting('client_min_messages') = 'error' THEN
        PERFORM holdfast.commit_durably();
    END IF;
    RETURN missed;
END
$$;

-- Marks these leases ended if they have expired, and returns them. One that is past its expiry and still has no
-- ending is locked by a renewal that may yet commit, so nothing may be decided about it.
CREATE OR REPLACE FUNCTION holdfast.decide_leases(ids bigint[]) RETURNS SETOF holdfast.lease
    LANGUAGE plpgsql SET lock_timeout = '25ms' SET enable_seqscan = off SET plan_cache_mode = force_generic_plan
AS $$
BEGIN
    UPDATE holdfast.lease SET ending = 'expired'
    WHERE id = ANY (ARRAY(SELECT id FROM holdfast.lease
                          WHERE id = ANY (ids) AND ending IS NULL AND expires_at <= clock_timestamp()
                          FOR NO KEY UPDATE SKIP LOCKED));
    IF FOUND THEN
        PERFORM holdfast.commit_durably();
    END IF;
    RETURN QUERY SELECT * FROM holdfast.lease WHERE id = ANY (ids);
END
$$;

-- Renews or deletes a lease. The outcome is 'done', 'ended', 'wrong-client', or 'blocked' if its row is locked.
-- A renewal returns one row for each sequencer that it does not extend, and at least one row.
CREATE OR REPLACE FUNCTION holdfast.change_lease(wanted bigint, caller text, deleting boolean)
    RETURNS TABLE (outcome text, clock timestamptz, lease_expires_at timestamptz,
                   lock_name text, number bigint, claim_id text, evicted boolean, expires_at timestamptz)
    LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    lease holdfast.lease;
BEGIN
    PERFORM holdfast.commit_durably();
    SELECT * INTO lease FROM holdfast.lease l WHERE l.id = wanted FOR NO KEY UPDATE SKIP LOCKED;
    clock := clock_timestamp();
    IF lease.id IS NULL THEN
        outcome := CASE WHEN EXISTS (SELECT FROM holdfast.lease l WHERE l.id = wanted) THEN 'blocked' ELSE 'ended' END;
    ELSIF lease.client_id <> caller THEN
        outcome := 'wrong-client';
    ELSIF lease.ending IS NOT NULL OR lease.expires_at <= clock THEN
        UPDATE holdfast.lease l SET ending = coalesce(l.ending, 'expired') WHERE l.id = wanted;
        outcome := 'ended';
    ELSE
        lease_expires_at := CASE WHEN deleting THEN clock
                                 ELSE greatest(lease.expires_at, clock + lease.ttl_ms * interval '1 ms') END;
        UPDATE holdfast.lease l
        SET expires_at = lease_expires_at, ending = CASE WHEN deleting THEN 'deleted' END
        WHERE l.id = wanted;
        outcome := 'done';
        -- Read after the row lock, so that this sees every cap that was set before this renewal.
        RETURN QUERY
            SELECT outcome, clock, lease_expires_at, u.lock_name COLLATE "default", u.number, u.claim_id, u.evicted, u.expires_at
            FROM holdfast.uncovered u
            WHERE u.lease_id = wanted AND NOT deleting AND (u.evicted OR u.expires_at < lease_expires_at);
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;
    RETURN NEXT;
END
$$;

REVOKE ALL ON FUNCTION holdfast.read_locks, holdfast.line_outline, holdfast.read_sequencers, holdfast.unstamped,
    holdfast.write_step, holdfast.decide_leases, holdfast.change_lease FROM PUBLIC;
