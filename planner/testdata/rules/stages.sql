-- A CTE that is used twice runs once, through a union too.
WITH most AS (SELECT max(k) AS k FROM (SELECT k FROM l UNION ALL SELECT k FROM r) u) SELECT id FROM l WHERE k = (SELECT k FROM most) UNION ALL SELECT id FROM store WHERE id < (SELECT k FROM most)
---- plan
1 Scan r
---- rows
0
1
2
3
5

-- Copies that differ do not.
SELECT id FROM l WHERE k < (SELECT max(k) FROM r WHERE v > 10) AND k > (SELECT min(k) FROM r WHERE v > 0)
---- plan
2 Scan r
---- rows
3

-- A filtered table's keys filter the other's scan.
SELECT sum(amount) FROM sale JOIN store ON store = store.id WHERE name = 'south'
---- plan
1 store filtered by
---- rows
2998

-- They never filter the side whose unmatched rows are kept.
SELECT count(*), count(name) FROM sale LEFT JOIN store ON store = store.id AND name = 'south'
---- plan
0 store filtered by
---- rows
3000|1000

-- They go through a union and a window's partition.
SELECT sum(n) FROM (SELECT store, row_number() OVER (PARTITION BY store ORDER BY store) AS n FROM (SELECT store FROM sale UNION ALL SELECT amount FROM sale) u) w JOIN store ON store = store.id WHERE name = 'south'
---- plan
2 filtered by
---- rows
1021735

-- But not into a column that the window does not partition by.
SELECT sum(n) FROM (SELECT store, rank() OVER (PARTITION BY day ORDER BY amount) AS n FROM sale) w JOIN store ON store = store.id WHERE name = 'south'
---- plan
0 store filtered by
---- rows
13833

-- Half a percent of the calendar is half of the sales, so they stream and are not stored.
SELECT sum(a.amount * b.amount) FROM sale a, calendar, sale b WHERE a.day = calendar.id AND season = 100 AND a.amount = b.id AND b.id < 300
---- plan
1 on amount = id
0 on id = amount
---- rows
19478

-- A total over whole, large partitions needs no sort.
SELECT sum(amount * n) FROM (SELECT amount, sum(amount) OVER (PARTITION BY store) AS n FROM sale) w
---- plan
0 Window
1 store <=> store
---- rows
26964014

-- A running one does.
SELECT sum(amount * n) FROM (SELECT amount, sum(amount) OVER (PARTITION BY store ORDER BY id) AS n FROM sale) w
---- plan
1 Window
---- rows
13501488
