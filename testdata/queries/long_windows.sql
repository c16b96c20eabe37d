-- Window partitions long enough to be computed in pieces.
-- tables: analytic

SELECT count(*), sum(c0 * (i % 97 + 1)), count(c0), sum(c1 * (i % 97 + 1)), count(c1), sum(c2 * (i % 97 + 1)), count(c2), sum(c3 * (i % 97 + 1)), count(c3), sum(c4 * (i % 97 + 1)), count(c4) FROM (SELECT i, row_number() OVER w AS c0, lag(x, 3, -1) OVER w AS c1, lead(x, 2500) OVER w AS c2, sum(x) OVER (w ROWS UNBOUNDED PRECEDING) AS c3, min(x) OVER (w ROWS UNBOUNDED PRECEDING) AS c4 FROM (SELECT i, CASE WHEN i < 50000 THEN 0 WHEN i < 50003 THEN 1 ELSE 2 END AS k, CASE WHEN i > 20000 THEN nullif(i * 7919 % 1009, 5) END AS x, CASE WHEN i BETWEEN 60000 AND 85000 THEN 60000 ELSE i - i % 7 END AS tie FROM generate_series(1, 110000) g (i)) t WINDOW w AS (PARTITION BY k ORDER BY i)) u
----
110000|149463641842|110000|2222708057|89911|2160962391|87410|55576073649162|90000|458054|90000

SELECT count(*), sum(c0 * (i % 97 + 1)), count(c0), sum(c1 * (i % 97 + 1)), count(c1), sum(c2 * (i % 97 + 1)), count(c2), sum(c3 * (i % 97 + 1)), count(c3), sum(c4 * (i % 97 + 1)), count(c4), sum(c5 * (i % 97 + 1)), count(c5), sum(c6 * (i % 97 + 1)), count(c6) FROM (SELECT i, rank() OVER w AS c0, dense_rank() OVER w AS c1, sum(x) OVER w AS c2, count(x) OVER w AS c3, count(*) OVER w AS c4, max(x + i) OVER w AS c5, length(max('s' || x) OVER w) AS c6 FROM (SELECT i, CASE WHEN i < 50000 THEN 0 WHEN i < 50003 THEN 1 ELSE 2 END AS k, CASE WHEN i > 20000 THEN nullif(i * 7919 % 1009, 5) END AS x, CASE WHEN i BETWEEN 60000 AND 85000 THEN 60000 ELSE i - i % 7 END AS tie FROM generate_series(1, 110000) g (i)) t WINDOW w AS (PARTITION BY k ORDER BY tie)) u
----
110000|134143095265|110000|14793542827|110000|63302033271899|90002|125479185809|110000|164798681160|110000|306355038610|90002|17642548|90002

SELECT count(*), sum(c0 * (i % 97 + 1)), count(c0), sum(c1 * (i % 97 + 1)), count(c1), sum(c2 * (i % 97 + 1)), count(c2), sum(c3 * (i % 97 + 1)), count(c3) FROM (SELECT i, sum(x) OVER (w ROWS BETWEEN 100 PRECEDING AND 7 FOLLOWING) AS c0, first_value(x) OVER (w ROWS BETWEEN 2 FOLLOWING AND 9 FOLLOWING) AS c1, rank() OVER w AS c2, lag(x, -4) OVER w AS c3 FROM (SELECT i, CASE WHEN i < 50000 THEN 0 WHEN i < 50003 THEN 1 ELSE 2 END AS k, CASE WHEN i > 20000 THEN nullif(i * 7919 % 1009, 5) END AS x, CASE WHEN i BETWEEN 60000 AND 85000 THEN 60000 ELSE i - i % 7 END AS tie FROM generate_series(1, 110000) g (i)) t WINDOW w AS (ORDER BY i DESC)) u
----
110000|240039001376|90100|2222835618|89909|296371736332|110000|2222790432|89907
