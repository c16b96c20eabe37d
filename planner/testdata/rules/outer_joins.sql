-- A condition that drops the padded rows makes the join inner.
SELECT l.id FROM l LEFT JOIN r ON l.k = r.k WHERE r.v > 10
---- plan
0 left join
---- rows
3

-- So does the condition of a later inner join.
SELECT l.id, store.name FROM l LEFT JOIN r ON l.k = r.k JOIN store ON store.id = r.id
---- plan
0 left join
---- rows
1|south
2|south
3|north
3|west

-- But not one that NULL can pass.
SELECT l.id, store.name FROM l LEFT JOIN r ON l.k = r.k JOIN store ON store.id = coalesce(r.id, 0)
---- plan
1 left join
---- rows
1|south
2|south
3|north
3|west
4|north
5|north

-- Nor that of a later left join.
SELECT l.id, store.name FROM l LEFT JOIN r ON l.k = r.k LEFT JOIN store ON store.id = r.id
---- plan
2 left join
---- rows
1|south
2|south
3|north
3|west
4|NULL
5|NULL

-- A full join gives up one side's padding.
SELECT l.id, r.id FROM l FULL JOIN r ON l.k = r.k WHERE r.id > 3
---- plan
0 full join
1 left join
---- rows
NULL|4
NULL|5

-- An OR keeps both.
SELECT l.id, r.id FROM l FULL JOIN r ON l.k = r.k WHERE r.id > 3 OR l.id > 3
---- plan
1 full join
---- rows
4|NULL
5|NULL
NULL|4
NULL|5

-- Asking for a NULL key makes an anti join.
SELECT l.id, r.v FROM l LEFT JOIN r ON l.k = r.k WHERE r.k IS NULL
---- plan
1 anti join
---- rows
4|NULL
5|NULL

-- A matching row can have NULL in another column.
SELECT l.id, r.id FROM l LEFT JOIN r ON l.k = r.k WHERE r.v IS NULL
---- plan
0 anti join
---- rows
3|2
4|NULL
5|NULL

-- Or in a key that is compared null-safely.
SELECT l.id, r.id FROM l LEFT JOIN r ON l.k IS NOT DISTINCT FROM r.k WHERE r.k IS NULL
---- plan
0 anti join
---- rows
4|4
5|NULL
