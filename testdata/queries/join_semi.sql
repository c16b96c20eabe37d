-- SEMI JOIN, with NULLs, duplicates and empty sides.
-- tables: pairs

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k
----
1|10
2|20
2|21
3|NULL

SELECT l.k, v FROM l SEMI JOIN r ON l.s = r.s
----
1|10
2|20
2|21
3|NULL

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k AND l.s = r.s
----
2|20
2|21
3|NULL

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k AND v > w
----
2|20
2|21

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k AND v > 20
----
2|21

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k AND w < 25
----
2|20
2|21

SELECT l.k, v FROM l SEMI JOIN r ON l.k IS NOT DISTINCT FROM r.k
----
1|10
2|20
2|21
3|NULL
NULL|60

SELECT l.k, v FROM l SEMI JOIN r ON l.k + 1 = r.k
----
1|10
2|20
2|21
3|NULL

SELECT l.k, v FROM l SEMI JOIN r ON v > w + 25
----
5|50
NULL|60

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k + 3 OR v = w
----
2|20
5|50

SELECT l.k, v FROM l SEMI JOIN r ON false
----

SELECT l.k, v FROM l SEMI JOIN nothing r ON l.k = r.k
----

SELECT l.k FROM nothing l SEMI JOIN r ON l.k = r.k
----

SELECT count(*) FROM nothing a SEMI JOIN nothing b ON a.k = b.k
----
0

SELECT count(*) FROM l SEMI JOIN r ON true
----
6

SELECT count(*) FROM l SEMI JOIN nothing ON true
----
0

SELECT l.k, v FROM l SEMI JOIN (SELECT * FROM r WHERE w % 100 = 99) r ON l.k = r.k
----

SELECT l.k, v FROM l SEMI JOIN r ON l.k = r.k WHERE v > 15
----
2|20
2|21

SELECT l.k, v FROM l SEMI JOIN r ON l.k * 1000000007000 = r.k * 1000000007000
----
1|10
2|20
2|21
3|NULL

SELECT l.k, v FROM l SEMI JOIN r ON CAST(l.k AS DOUBLE) = CAST(r.k AS DECIMAL(5,1))
----
1|10
2|20
2|21
3|NULL
