-- GROUP BY, HAVING and the aggregates.
-- tables: staff

SELECT count(*), count(pay), sum(pay), min(pay), max(pay), avg(pay) FROM emp
----
8|7|1000.60|10.00|300.00|142.94285714285715

SELECT min(tag), max(tag), min(hired), max(hired), min(score), max(score), sum(score), avg(id) FROM emp
----
|été|2019-01-31|2024-07-04|-2.25|8.0|9.25|4.5

SELECT count(*), count(pay), sum(pay), min(tag), avg(score) FROM emp WHERE id > 99
----
0|0|NULL|NULL|NULL

SELECT count(*), sum(pay) FROM emp WHERE false
----
0|NULL

SELECT dept, count(*) FROM emp WHERE id > 99 GROUP BY dept
----

SELECT dept, count(*), count(pay), sum(pay), avg(pay), min(tag), max(hired) FROM emp GROUP BY dept
----
1|3|3|700.50|233.5|blue|2021-12-31
2|2|1|150.00|150.0|Green|2020-06-15
4|1|1|90.10|90.1||2023-03-01
9|1|1|10.00|10.0|été|2019-01-31
NULL|1|1|50.00|50.0|blue|2024-07-04

SELECT tag, count(*), sum(score) FROM emp GROUP BY tag
----
Green|1|8.0
NULL|1|NULL
blue|2|-0.75
red|2|2.0
|1|0.0
été|1|NULL

SELECT score, count(*) FROM emp GROUP BY score
----
-2.25|1
0.0|1
0.5|1
1.5|2
8.0|1
NULL|2

SELECT dept, pay, count(*) FROM emp GROUP BY dept, pay
----
1|200.25|2
1|300.00|1
2|150.00|1
2|NULL|1
4|90.10|1
9|10.00|1
NULL|50.00|1

SELECT tag, boss, hired, count(*) FROM emp GROUP BY 1, 2, 3
----
Green|4|NULL|1
NULL|1|2021-12-31|1
blue|1|2020-02-29|1
blue|2|2024-07-04|1
red|1|2020-06-15|1
red|NULL|2019-01-31|1
|4|2023-03-01|1
été|7|2019-01-31|1

SELECT year(hired) AS y, sum(pay * 2) FROM emp GROUP BY y
----
2019|620.00
2020|700.50
2021|400.50
2023|180.20
2024|100.00
NULL|NULL

SELECT pay > 100, count(*) FROM emp GROUP BY pay > 100
----
NULL|1
false|3
true|4

SELECT id % 2 + 1, max(id) - min(id) FROM emp GROUP BY id % 2
----
1|6
2|6

SELECT dept, sum(pay) FROM emp GROUP BY ALL
----
1|700.50
2|150.00
4|90.10
9|10.00
NULL|50.00

SELECT dept FROM emp GROUP BY dept HAVING count(*) > 1 AND dept > 1
----
2

SELECT count(*) FROM emp HAVING count(*) > 99
----

SELECT 1 FROM emp HAVING min(id) = 1
----
1

SELECT dept, count(*) FILTER (WHERE tag = 'red'), sum(pay) FILTER (WHERE id > 2) FROM emp GROUP BY dept
----
1|1|200.25
2|1|150.00
4|0|90.10
9|0|10.00
NULL|0|50.00

SELECT dept, sum(CASE WHEN tag = 'blue' THEN 1 ELSE 0 END) FROM emp GROUP BY dept
----
1|1
2|0
4|0
9|0
NULL|1

SELECT n, count(*) FROM (SELECT count(*) AS n FROM emp GROUP BY dept) g GROUP BY n
----
1|3
2|1
3|1

SELECT count(NULL), count(1), sum(1), max('x') FROM emp
----
0|8|8|x

SELECT count(*)
----
1

SELECT id, count(*) FROM emp GROUP BY dept
---- error
GROUP BY
