-- Each level of a ROLLUP starts from the one before, and the input runs once.
SELECT k, v, count(*), sum(id) FROM r GROUP BY ROLLUP (k, v)
---- plan
1 Scan r
2 Read stage 1
2 Read stage 2
---- rows
1|10|1|1
1|NULL|1|1
2|30|1|3
2|NULL|1|2
2|NULL|2|5
7|50|1|5
7|NULL|1|5
NULL|40|1|4
NULL|NULL|1|4
NULL|NULL|5|15

-- Sets that are not nested each start from the finest.
SELECT k, v, count(*) FROM r GROUP BY GROUPING SETS ((k), (v))
---- plan
1 Scan r
0 sum(sum(
---- rows
1|NULL|1
2|NULL|2
7|NULL|1
NULL|10|1
NULL|30|1
NULL|40|1
NULL|50|1
NULL|NULL|1
NULL|NULL|1

-- DISTINCT does not merge, so every set reads the rows.
SELECT k, count(DISTINCT v), count(DISTINCT id) FROM r GROUP BY ROLLUP (k)
---- plan
1 Scan r
0 sum(
---- rows
1|1|1
2|1|2
7|1|1
NULL|1|1
NULL|4|5

-- The empty set has a row for every outer row. DuckDB loses it under the UNION, so these rows follow from SQL's rules.
SELECT id, 50 >= ALL (SELECT 1 UNION SELECT min(v) FROM r WHERE r.k = l.k GROUP BY CUBE (r.k, r.id)) FROM l WHERE id IN (1, 5)
---- plan
0 single join
---- rows
1|true
5|NULL
