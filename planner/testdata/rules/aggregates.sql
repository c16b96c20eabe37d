-- A key that a unique one settles is not grouped by.
SELECT store.id, name, count(*) FROM store JOIN r ON store.id = r.k GROUP BY store.id, name
---- plan
1 any_value(name)
---- rows
1|south|1
2|north|2

-- A key that repeats settles nothing.
SELECT k, s, count(*) FROM l GROUP BY k, s
---- plan
1 by k, s
---- rows
1|10|1
1|20|1
2|30|1
9|y|1
NULL|x|1

-- Groups of one row need no grouping.
SELECT id, count(v), sum(v) FROM r GROUP BY id
---- plan
0 ggregate
---- rows
1|1|10
2|0|NULL
3|1|30
4|1|40
5|1|50

-- A join can repeat the key.
SELECT l.id, count(*) FROM l JOIN r ON l.k = r.k GROUP BY l.id
---- plan
1 count(*) by id
---- rows
1|1
2|1
3|2

-- The large table is aggregated before the join, and a padded row counts once.
SELECT name, count(*), count(amount) FROM store LEFT JOIN sale ON sale.store = store.id GROUP BY name
---- plan
1 count(amount) by store
---- rows
north|2000|2000
south|1000|1000
west|1|0

-- Not if a padded row's argument is not NULL.
SELECT name, sum(coalesce(amount, 1)) FROM store LEFT JOIN sale ON sale.store = store.id GROUP BY name
---- plan
0 by store
---- rows
north|5996
south|2998
west|1

-- Names are looked up after grouping, and stores that share one are merged.
SELECT name, sum(amount) FROM sale, calendar, store WHERE day = calendar.id AND store = store.id AND season = 100 AND calendar.id < 5030 GROUP BY name
---- plan
1 sum(amount) by store
1 sum(sum(amount)) by name
---- rows
north|1796
south|898

-- The same holds through a subquery that renames columns.
SELECT shop, sum(paid) FROM (SELECT name AS shop, amount AS paid FROM sale JOIN store ON store = store.id) s GROUP BY shop
---- plan
1 sum(amount) by store
---- rows
north|5996
south|2998

-- Not if the groups would be as many as the rows.
SELECT max(n) FROM (SELECT count(*) AS n FROM sale, store WHERE store = store.id GROUP BY name, sale.id) g
---- plan
0 sum(count
---- rows
1

-- Nor for an aggregate that cannot be merged.
SELECT name, count(DISTINCT amount), count(DISTINCT day) FROM sale, store WHERE store = store.id GROUP BY name
---- plan
0 by store
2 DISTINCT
---- rows
north|7|100
south|7|100

-- DISTINCT of one argument groups by it first.
SELECT count(DISTINCT k), sum(DISTINCT k), count(*) FROM r
---- plan
0 DISTINCT
---- rows
3|10|5
