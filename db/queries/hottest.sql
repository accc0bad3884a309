-- Which locks are waited for most? A long average hold calls for less work under the lock; many short holds call for
-- finer names.
SELECT lock_name, waiters, holds, contended_holds, total_wait, longest_wait, total_held / nullif(holds, 0) AS average_hold
FROM holdfast.contention
LIMIT 20;
