-- EXISTS and IN are semi joins.
SELECT id FROM l WHERE EXISTS (SELECT 1 FROM r WHERE r.k = l.k) AND id IN (SELECT k FROM r)
---- plan
2 semi join
---- rows
1
2

-- NOT IN is an anti join where neither side has NULLs.
SELECT id FROM l WHERE id NOT IN (SELECT id FROM store)
---- plan
1 anti join
0 mark join
---- rows
4
5

-- Otherwise it has to look for them.
SELECT id FROM l WHERE id NOT IN (SELECT k FROM r)
---- plan
2 mark join
---- rows

-- An aggregate that is correlated by equality is grouped, and a missing count is 0.
SELECT id, (SELECT count(*) FROM r WHERE r.k = l.k) FROM l
---- plan
1 Scan l
1 count(*) by k
---- rows
1|1
2|1
3|2
4|0
5|0

-- Any other comparison needs the outer values.
SELECT id, (SELECT count(*) FROM r WHERE r.k < l.k) FROM l
---- plan
3 Scan l
---- rows
1|0
2|0
3|1
4|0
5|4

-- A correlated LIMIT applies for each outer value.
SELECT id, (SELECT v FROM r WHERE r.k = l.k ORDER BY r.id DESC LIMIT 1) FROM l
---- plan
1 Limit 1 for each k
---- rows
1|10
2|10
3|30
4|NULL
5|NULL

-- A scalar subquery that proves to have one row joins like a table.
SELECT l.id FROM l JOIN store ON l.id = store.id WHERE l.k = (SELECT k FROM r WHERE v = 30)
---- plan
0 single join
---- rows
3

-- With none, it is NULL.
SELECT id, (SELECT k FROM r WHERE v = 31) FROM l WHERE id = 1
---- plan
1 single join
---- rows
1|NULL

-- With two, it is an error.
SELECT id FROM l WHERE k = (SELECT k FROM r WHERE k = 2)
---- plan
1 Scan r
---- error more than
