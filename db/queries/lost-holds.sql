-- Which holds were evicted or ran out lately? An expiry means a holder that died, stalled or was cut off.
-- The inner limit keeps this quick however long the history is; raise it to look further back.
SELECT ended_at, lock_name, client_name, owner, held, ending, evicted_by
FROM (SELECT * FROM holdfast.history LIMIT 50000) recent
WHERE ending IN ('evicted', 'expired')
LIMIT 50;
