-- Roles for people and applications. None of them can read a table, a confirmation code or a signing key.
--
-- Run this in Holdfast's database after the first migration, as a superuser or as the schema's owner with CREATEROLE.
-- It is safe to run again. Then give the roles out:
--
--   GRANT holdfast_operator TO night_shift;

DO $$
DECLARE
    wanted text;
BEGIN
    FOREACH wanted IN ARRAY ARRAY['holdfast_reader', 'holdfast_operator', 'holdfast_application'] LOOP
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = wanted) THEN
            EXECUTE format('CREATE ROLE %I NOLOGIN', wanted);
        END IF;
    END LOOP;
END
$$;

GRANT USAGE ON SCHEMA holdfast TO holdfast_reader, holdfast_operator, holdfast_application;

-- Readers and operators see every lock, whatever its name.
GRANT SELECT ON holdfast.holders, holdfast.waiters, holdfast.blocking, holdfast.history, holdfast.contention
    TO holdfast_reader, holdfast_operator;

GRANT EXECUTE ON FUNCTION holdfast.evict TO holdfast_operator;

-- For applications that guard their own transactions with a lock.
GRANT EXECUTE ON FUNCTION holdfast.assert_held TO holdfast_application;
