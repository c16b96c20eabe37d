-- JOIN, with NULLs, duplicates and empty sides.
-- tables: pairs

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k
----
1|10|1|NULL
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5
3|NULL|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON l.s = r.s
----
1|10|NULL|70
2|20|2|20
2|21|2|20
3|NULL|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k AND l.s = r.s
----
2|20|2|20
2|21|2|20
3|NULL|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k AND v > w
----
2|20|2|5
2|21|2|20
2|21|2|5

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k AND v > 20
----
2|21|2|20
2|21|2|5

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k AND w < 25
----
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k IS NOT DISTINCT FROM r.k
----
1|10|1|NULL
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5
3|NULL|3|30
NULL|60|NULL|70

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k + 1 = r.k
----
1|10|2|20
1|10|2|5
2|20|3|30
2|21|3|30
3|NULL|4|40

SELECT l.k, v, r.k, w FROM l JOIN r ON v > w + 25
----
5|50|2|20
5|50|2|5
NULL|60|2|20
NULL|60|2|5
NULL|60|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k + 3 OR v = w
----
2|20|2|20
5|50|2|20
5|50|2|5

SELECT l.k, v, r.k, w FROM l JOIN r ON false
----

SELECT l.k, v, r.k, w FROM l JOIN nothing r ON l.k = r.k
----

SELECT l.k, r.k FROM nothing l JOIN r ON l.k = r.k
----

SELECT count(*) FROM nothing a JOIN nothing b ON a.k = b.k
----
0

SELECT count(*) FROM l JOIN r ON true
----
36

SELECT count(*) FROM l JOIN nothing ON true
----
0

SELECT l.k, v, r.k, w FROM l JOIN (SELECT * FROM r WHERE w % 100 = 99) r ON l.k = r.k
----

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k WHERE v > 15
----
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k * 1000000007000 = r.k * 1000000007000
----
1|10|1|NULL
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5
3|NULL|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON CAST(l.k AS DOUBLE) = CAST(r.k AS DECIMAL(5,1))
----
1|10|1|NULL
2|20|2|20
2|20|2|5
2|21|2|20
2|21|2|5
3|NULL|3|30

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k WHERE w IS NULL
----
1|10|1|NULL

SELECT l.k, v, r.k, w FROM l JOIN r ON l.k = r.k WHERE coalesce(w, 0) < 10
----
1|10|1|NULL
2|20|2|5
2|21|2|5

SELECT k, v, w FROM l JOIN r USING (k)
----
1|10|NULL
2|20|20
2|20|5
2|21|20
2|21|5
3|NULL|30

SELECT k, s, v, w FROM l NATURAL JOIN r
----
2|b|20|20
2|b|21|20
3|c|NULL|30

SELECT v, one FROM l JOIN (SELECT k, 1 AS one FROM r) r ON l.k = r.k
----
10|1
20|1
20|1
21|1
21|1
NULL|1

SELECT l.k, count(*), count(w), sum(w) FROM l JOIN r ON l.k = r.k GROUP BY l.k
----
1|1|0|NULL
2|4|4|50
3|1|1|30
