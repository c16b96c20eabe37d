-- Joins on inequalities, and the first few of many long strings.
-- tables: analytic

WITH a AS (SELECT i, nullif(i * 37 % 1009, 5) AS x FROM generate_series(1, 3000) g (i)), b AS (SELECT j, nullif(j * 91 % 997, 7) AS lo, j * 91 % 997 + nullif(j % 13, 2) AS hi FROM generate_series(1, 2500) g (j)) SELECT count(*), sum(i * j) FROM a JOIN b ON x >= lo AND x < hi
----
43345|81330916215

WITH a AS (SELECT i, nullif(i * 37 % 1009, 5) AS x FROM generate_series(1, 3000) g (i)), b AS (SELECT j, j * 91 % 997 AS y FROM generate_series(1, 2500) g (j)) SELECT count(*), count(i), count(j), sum(i * j) FROM a FULL JOIN b ON x BETWEEN y + 500 AND y + 502 AND i % 3 = j % 3 + 1
----
6168|4520|4176|4774136973

WITH a AS (SELECT i, (i * 37 % 1009 - 500) / 4 AS x FROM generate_series(1, 3000) g (i)) SELECT count(*), sum(p.i) FROM a p WHERE EXISTS (SELECT 1 FROM a q WHERE q.x > p.x + 200 AND q.i < p.i)
----
610|921851

WITH a AS (SELECT i, 'a common start ' || (i * 37 % 1009) AS s FROM generate_series(1, 300) g (i)) SELECT count(*), count(q.i), sum(p.i * q.i) FROM a p LEFT JOIN a q ON p.s < q.s AND q.s <= p.s || '5'
----
371|101|2346649

WITH a AS (SELECT i, CAST(i - 150 AS DECIMAL(38,0)) * 100000000000000000 AS d FROM generate_series(1, 300) g (i)) SELECT count(*), sum(p.i * q.i) FROM a p JOIN a q ON p.d > q.d AND p.d - 300000000000000000 <= q.d
----
894|26864255

SELECT s FROM (SELECT 'a common start ' || nullif(i * 7919 % 10007, 3) AS s FROM generate_series(1, 30000) g (i)) t ORDER BY s LIMIT 5
----
NULL
NULL
NULL
a common start 0
a common start 0

SELECT s FROM (SELECT 'a common start ' || nullif(i * 7919 % 10007, 3) AS s FROM generate_series(1, 30000) g (i)) t ORDER BY s DESC LIMIT 5
----
a common start 9998
a common start 9998
a common start 9999
a common start 9999
a common start 9999
