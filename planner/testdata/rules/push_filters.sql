-- A condition on one table runs in its scan.
SELECT l.id FROM l JOIN r ON l.k = r.k WHERE r.v > 10
---- plan
1 where v > 10
---- rows
3

-- What can fail waits for the join, which drops the rows that would fail.
SELECT l.id FROM l JOIN (SELECT 1 AS k) one ON l.k = one.k WHERE CAST(l.s AS INT) > 10
---- plan
0 where CAST
---- rows
2

-- WHERE on the padded side of a left join stays above it.
SELECT l.id FROM l LEFT JOIN r ON l.k = r.k WHERE coalesce(r.v, 0) = 0
---- plan
1 left join
1 Filter coalesce
---- rows
3
4
5

-- ON never filters the side whose rows are kept.
SELECT l.id, r.id FROM l LEFT JOIN r ON l.k = r.k AND l.id > 2
---- plan
0 where id > 2
---- rows
1|NULL
2|NULL
3|2
3|3
4|NULL
5|NULL

-- A condition on a key goes below the grouping, and one on a result cannot.
SELECT k, count(*) FROM l GROUP BY k HAVING k < 5 AND count(*) > 1
---- plan
1 where k < 5
1 Filter count(*) > 1
---- rows
1|2

-- Without keys there is a row even for no input.
SELECT count(*) FROM l HAVING 1 = 0
---- plan
0 Scan
---- rows

-- A window takes a condition on its partition, and no other.
SELECT * FROM (SELECT id, k, rank() OVER (PARTITION BY k ORDER BY id) AS n FROM l) w WHERE k = 1 AND id > 1
---- plan
1 where k = 1
1 Filter id > 1
---- rows
2|1|2

-- Nothing goes below a LIMIT.
SELECT id FROM (SELECT id FROM l ORDER BY id LIMIT 2) first WHERE id > 1
---- plan
0 where id
---- rows
2

-- Each branch of a union gets the condition.
SELECT * FROM (SELECT k FROM l UNION ALL SELECT k FROM r) u WHERE k = 2
---- plan
2 where k = 2
---- rows
2
2
2

-- A bound crosses the equality of a left join.
SELECT l.id, r.id FROM l LEFT JOIN r ON l.k = r.k WHERE l.k > 1
---- plan
2 where k > 1
---- rows
3|2
3|3
5|NULL

-- It does not cross another comparison.
SELECT l.id, r.id FROM l LEFT JOIN r ON l.k > r.k WHERE l.k = 2
---- plan
1 k = 2
---- rows
3|1
