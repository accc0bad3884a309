-- Which clients took the most locks lately, and how long did they wait?
SELECT client_name, count(*) AS holds, count(DISTINCT lock_name) AS locks, sum(held) AS total_held,
       sum(waited) AS total_wait
FROM (SELECT * FROM holdfast.history LIMIT 10000) recent
GROUP BY client_name
ORDER BY holds DESC
LIMIT 20;
