-- Who has held a lock the longest? A holder that renews for ever shows here even if nobody waits for it.
SELECT lock_name, sequencer, client_name, owner, note, date_trunc('second', clock_timestamp() - since) AS held,
       expires_at, recalled
FROM holdfast.holders
ORDER BY since
LIMIT 50;
