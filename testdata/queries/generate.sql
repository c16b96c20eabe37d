-- Queries that make rows: recursion, series, unnest, and set operations that keep repeats.
-- tables: analytic

WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) SELECT count(*), sum(i) FROM n
----
300|45150

WITH RECURSIVE e (a, b) AS (VALUES (1, 2), (2, 3), (3, 1), (3, 4), (9, 9)), r (v) AS (SELECT 1 UNION SELECT b FROM r JOIN e ON a = v) SELECT * FROM r
----
1
2
3
4

WITH RECURSIVE c (v) AS (SELECT 0 UNION SELECT (v + 7) % 100 FROM c) SELECT count(*), max(v) FROM c
----
100|99

WITH RECURSIVE p (id, path) AS (SELECT id, CAST(id AS VARCHAR) FROM w WHERE id = 1 UNION ALL SELECT w.id, path || '/' || w.id FROM p, w WHERE w.id IN (2 * p.id, 2 * p.id + 1)) SELECT * FROM p
----
1|1
2|1/2
3|1/3
4|1/2/4
5|1/2/5
6|1/3/6
7|1/3/7
8|1/2/4/8
9|1/2/4/9

WITH RECURSIVE n (i) AS (SELECT 1 WHERE false UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n a, n b
----
0

WITH r AS (SELECT random() AS v) SELECT a.v = b.v FROM r a, r b
----
true

SELECT x FROM w INTERSECT ALL SELECT x FROM w WHERE id > 2
----
20
35
5
7
7
NULL
NULL

SELECT s FROM w EXCEPT ALL SELECT s FROM w WHERE id IN (1, 3, 7)
----
NULL
p
p
q
q
r

SELECT * FROM generate_series(10, 1, -4)
----
10
2
6

SELECT * FROM range(3)
----
0
1
2

SELECT count(*), sum(i), min(i), max(i) FROM generate_series(1, 200000, 3) t (i)
----
66667|6666700000|1|199999

SELECT id, n FROM w, generate_series(5, x, 10) t (n) WHERE id < 6
----
1|5
2|15
2|5
3|15
3|5
5|5

SELECT id, n FROM w LEFT JOIN generate_series(8, x, 20) t (n) ON true
----
1|8
2|8
3|8
4|NULL
5|NULL
6|NULL
7|NULL
8|NULL
9|28
9|8

SELECT CAST(d AS DATE) FROM generate_series(DATE '2024-01-01', DATE '2024-04-01', INTERVAL 1 MONTH) t (d)
----
2024-01-01
2024-02-01
2024-03-01
2024-04-01

SELECT CAST(d AS DATE) FROM range(DATE '2024-01-09', DATE '2024-01-01', INTERVAL '-4 days') t (d)
----
2024-01-05
2024-01-09

SELECT v + 1 FROM unnest([1, NULL, 3]) t (v)
----
2
4
NULL

SELECT id, unnest([g, s]) FROM w WHERE id < 4
----
1|a
1|p
2|a
2|q
3|NULL
3|a

SELECT id, CASE WHEN g = 'b' AND id = 6 THEN (SELECT x FROM w b WHERE b.g = a.g AND b.id < a.id) END FROM w a WHERE id < 3 OR id = 6
----
1|NULL
2|NULL
6|5

SELECT 6 & 3, 6 | 3, ~6, 1 << 4, 256 >> 2
----
2|7|-7|16|64
