-- What users and DBAs call. Each runs with the rights of the schema's owner, and only for those granted EXECUTE.

CREATE OR REPLACE FUNCTION holdfast.assert_held(lock_name text, fence bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF current_setting('transaction_isolation') NOT IN ('read committed', 'read uncommitted') THEN
        RAISE EXCEPTION 'holdfast.assert_held needs READ COMMITTED, not %', upper(current_setting('transaction_isolation'))
            USING ERRCODE = 'invalid_transaction_state',
                  DETAIL = 'The snapshot of this transaction could show a hold that has since ended.';
    END IF;
    IF pg_is_in_recovery() THEN
        RAISE EXCEPTION 'holdfast.assert_held needs the primary, not a standby' USING ERRCODE = 'invalid_transaction_state';
    END IF;
    -- A grant must get this lock alone. The check comes after it, and so sees every grant that got in first.
    PERFORM pg_advisory_xact_lock_shared(holdfast.grant_key(lock_name));
    IF NOT EXISTS (SELECT FROM holdfast.live_sequencer s
                   WHERE s.lock_name = assert_held.lock_name AND s.fence = assert_held.fence AND s.evicted_by IS NULL) THEN
        RAISE EXCEPTION 'lock % is not held with fence %', quote_nullable(lock_name), fence
            USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;
END
$$;

COMMENT ON FUNCTION holdfast.assert_held IS 'Raises unless this grant is live, and puts off any later grant of the lock until the calling transaction ends.';

CREATE OR REPLACE FUNCTION holdfast.evict(lock_name text, sequencer bigint DEFAULT NULL, now boolean DEFAULT false)
    RETURNS bigint[]
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    targets bigint[];
    who     text := 'sql:' || session_user;
BEGIN
    PERFORM holdfast.commit_durably();
    -- This only records the order. A node applies it, at once or before the next call on this lock.
    UPDATE holdfast.lock l
    SET version = uuid_hash_extended(gen_random_uuid(), 0), due_at = clock_timestamp()
    WHERE l.name = evict.lock_name AND l.creator IS NOT NULL;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'there is no lock %', quote_nullable(lock_name) USING ERRCODE = 'no_data_found';
    END IF;
    targets := ARRAY(SELECT s.number FROM holdfast.live_sequencer s
                     WHERE s.lock_name = evict.lock_name
                       AND coalesce(s.number = evict.sequencer, s.fence IS NOT NULL)
                     ORDER BY s.number);
    IF sequencer IS NOT NULL AND targets = '{}' THEN
        RAISE EXCEPTION 'lock % has no live sequencer %', quote_literal(lock_name), sequencer USING ERRCODE = 'no_data_found';
    END IF;
    UPDATE holdfast.lock l SET evicted_by = who, evict_now = evict.now, evict_applied = NULL
    WHERE l.name = evict.lock_name AND l.number = ANY (targets);
    UPDATE holdfast.sequencer s
    SET evicted_by = who, evict_now = evict.now, evict_applied = NULL, stamp = uuid_hash_extended(gen_random_uuid(), 0)
    WHERE s.lock_name = evict.lock_name AND s.number = ANY (targets);
    INSERT INTO holdfast.hint (xid, at, node, kind, lock_name)
    VALUES (pg_current_xact_id(), clock_timestamp(), 0, 'due', evict.lock_name);
    PERFORM pg_notify('holdfast', '0');
    RETURN targets;
END
$$;

COMMENT ON FUNCTION holdfast.evict IS 'Evicts one sequencer, or all the holders, and returns their numbers. With now, the next grant does not wait for the holder.';

REVOKE ALL ON FUNCTION holdfast.assert_held, holdfast.evict FROM PUBLIC;
