-- A left join on a unique key, of which nothing is read, goes.
SELECT l.id FROM l LEFT JOIN store ON l.k = store.id
---- plan
0 Scan store
---- rows
1
2
3
4
5

-- One that can repeat rows stays.
SELECT l.id FROM l LEFT JOIN r ON l.k = r.k
---- plan
1 Scan r (k)
---- rows
1
2
3
3
4
5

-- Unread aggregates and windows go.
SELECT k FROM (SELECT k, sum(v) AS total, rank() OVER (ORDER BY k) AS place FROM r GROUP BY k) g
---- plan
1 Scan r (k)
0 Window
---- rows
1
2
7
NULL
