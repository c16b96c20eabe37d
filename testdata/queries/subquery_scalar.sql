-- Scalar subqueries.
-- tables: staff

SELECT id FROM emp WHERE pay > (SELECT avg(pay) FROM emp)
----
1
2
3
4

SELECT (SELECT max(id) FROM emp), (SELECT id FROM emp WHERE id > 99), (SELECT 7)
----
8|NULL|7

SELECT id, pay - (SELECT min(pay) FROM emp) FROM emp
----
1|290.00
2|190.25
3|190.25
4|140.00
5|NULL
6|80.10
7|40.00
8|0.00

SELECT dept FROM emp GROUP BY dept HAVING sum(pay) > (SELECT sum(pay) * 0.1 FROM emp)
----
1
2

-- A group with no rows counts 0, not NULL.
SELECT id, (SELECT count(*) FROM emp e WHERE e.dept = d.id) FROM dept d
----
1|3
2|2
3|0
4|1

SELECT id FROM dept d WHERE (SELECT count(pay) FROM emp e WHERE e.dept = d.id) = 0
----
3

SELECT id, (SELECT count(*) + 10 FROM emp e WHERE e.dept = d.id) FROM dept d
----
1|13
2|12
3|10
4|11

SELECT id, (SELECT coalesce(sum(pay), -1) FROM emp e WHERE e.dept = d.id) FROM dept d
----
1|700.50
2|150.00
3|-1.00
4|90.10

SELECT id, (SELECT count(*) FROM emp e WHERE e.dept = d.id GROUP BY e.dept) FROM dept d
----
1|3
2|2
3|NULL
4|1

SELECT id, (SELECT count(*) FROM emp e WHERE e.dept = d.id HAVING count(*) < 2) FROM dept d
----
1|NULL
2|NULL
3|0
4|1

SELECT id, (SELECT count(DISTINCT pay) FROM emp e WHERE e.dept = d.id) FROM dept d
----
1|2
2|1
3|0
4|1

SELECT id, (SELECT name FROM dept d WHERE d.id = e.dept) FROM emp e
----
1|build
2|build
3|build
4|sell
5|sell
6|mend
7|NULL
8|NULL

SELECT id, (SELECT e.id + d.id FROM dept d WHERE d.id = e.dept) FROM emp e
----
1|2
2|3
3|4
4|6
5|7
6|10
7|NULL
8|NULL

SELECT id, (SELECT 1 FROM dept d WHERE d.id = e.dept) FROM emp e
----
1|1
2|1
3|1
4|1
5|1
6|1
7|NULL
8|NULL

SELECT id, (SELECT id * 2) FROM dept
----
1|2
2|4
3|6
4|8

SELECT id FROM emp e WHERE pay >= (SELECT max(pay) FROM emp o WHERE o.dept = e.dept)
----
1
4
6
8

SELECT dept, (SELECT name FROM dept d WHERE d.id = e.dept), count(*) FROM emp e GROUP BY dept
----
1|build|3
2|sell|2
4|mend|1
9|NULL|1
NULL|NULL|1

SELECT sum((SELECT budget FROM dept d WHERE d.id = e.dept)) FROM emp e
----
3201.00

SELECT id FROM dept d ORDER BY (SELECT count(*) FROM emp e WHERE e.dept = d.id), id
---- ordered
3
4
2
1

SELECT (SELECT id FROM emp)
---- error
more than

SELECT id, (SELECT e.id FROM emp e WHERE e.dept = d.id) FROM dept d
---- error
more than

SELECT id, (SELECT e.id FROM emp e WHERE e.dept = d.id) FROM dept d WHERE id > 2
----
3|NULL
4|6
