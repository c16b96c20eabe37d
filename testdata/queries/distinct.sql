-- DISTINCT, in a select list and in an aggregate.
-- tables: staff

SELECT DISTINCT dept FROM emp
----
1
2
4
9
NULL

SELECT DISTINCT tag, score > 1 FROM emp
----
Green|true
NULL|NULL
blue|false
blue|true
red|false
red|true
|false
été|NULL

SELECT DISTINCT pay FROM emp ORDER BY pay DESC LIMIT 3
---- ordered
300.00
200.25
150.00

SELECT DISTINCT 1 FROM emp
----
1

SELECT DISTINCT count(*) FROM emp GROUP BY dept
----
1
2
3

SELECT count(DISTINCT dept), count(DISTINCT tag), count(DISTINCT score), count(*) FROM emp
----
4|5|5|8

SELECT dept, count(DISTINCT pay), sum(DISTINCT pay), avg(DISTINCT pay), sum(pay) FROM emp GROUP BY dept
----
1|2|500.25|250.125|700.50
2|1|150.00|150.0|150.00
4|1|90.10|90.1|90.10
9|1|10.00|10.0|10.00
NULL|1|50.00|50.0|50.00

SELECT dept, count(DISTINCT tag), count(DISTINCT boss), min(DISTINCT id) FROM emp GROUP BY dept
----
1|2|1|1
2|2|2|4
4|1|1|6
9|1|1|8
NULL|1|1|7

SELECT dept, count(DISTINCT dept) FROM emp GROUP BY dept
----
1|1
2|1
4|1
9|1
NULL|0

SELECT count(DISTINCT tag), sum(DISTINCT id) FROM emp WHERE id > 99
----
0|NULL

SELECT count(DISTINCT tag) FILTER (WHERE id < 5) FROM emp
----
2
