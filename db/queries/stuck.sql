-- What is stuck, and behind what? One row for each obstacle, the longest wait first, with the statement that clears it.
-- A delay cannot be cleared: it ends at blocker_until.
SELECT lock_name, reason, count(*) AS waiters, date_trunc('second', max(waited)) AS longest_wait,
       coalesce(blocker_client_name, blocker_role) AS blocker,
       coalesce(blocker_owner, blocker_application) AS blocker_owner, blocker_until,
       CASE WHEN blocker_sequencer IS NOT NULL THEN format('SELECT holdfast.evict(%L, %s);', lock_name, blocker_sequencer)
            WHEN blocker_pid IS NOT NULL THEN format('SELECT pg_terminate_backend(%s);', blocker_pid) END AS to_clear
FROM holdfast.blocking
GROUP BY lock_name, reason, blocker_sequencer, blocker_pid, 5, 6, blocker_until
ORDER BY max(waited) DESC
LIMIT 50;
