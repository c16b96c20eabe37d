-- ANTI JOIN, with NULLs, duplicates and empty sides.
-- tables: pairs

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k
----
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.s = r.s
----
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k AND l.s = r.s
----
1|10
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k AND v > w
----
1|10
3|NULL
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k AND v > 20
----
1|10
2|20
3|NULL
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k AND w < 25
----
1|10
3|NULL
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k IS NOT DISTINCT FROM r.k
----
5|50

SELECT l.k, v FROM l ANTI JOIN r ON l.k + 1 = r.k
----
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON v > w + 25
----
1|10
2|20
2|21
3|NULL

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k + 3 OR v = w
----
1|10
2|21
3|NULL
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON false
----
1|10
2|20
2|21
3|NULL
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN nothing r ON l.k = r.k
----
1|10
2|20
2|21
3|NULL
5|50
NULL|60

SELECT l.k FROM nothing l ANTI JOIN r ON l.k = r.k
----

SELECT count(*) FROM nothing a ANTI JOIN nothing b ON a.k = b.k
----
0

SELECT count(*) FROM l ANTI JOIN r ON true
----
0

SELECT count(*) FROM l ANTI JOIN nothing ON true
----
6

SELECT l.k, v FROM l ANTI JOIN (SELECT * FROM r WHERE w % 100 = 99) r ON l.k = r.k
----
1|10
2|20
2|21
3|NULL
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k = r.k WHERE v > 15
----
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON l.k * 1000000007000 = r.k * 1000000007000
----
5|50
NULL|60

SELECT l.k, v FROM l ANTI JOIN r ON CAST(l.k AS DOUBLE) = CAST(r.k AS DECIMAL(5,1))
----
5|50
NULL|60
