-- Common table expressions, derived tables and VALUES.
-- tables: staff

WITH rich AS (SELECT * FROM emp WHERE pay > 100) SELECT id FROM rich WHERE dept = 1
----
1
2
3

WITH total (d, p) AS (SELECT dept, sum(pay) FROM emp GROUP BY dept) SELECT d FROM total
  WHERE p = (SELECT max(p) FROM total)
----
1

WITH t AS (SELECT dept, count(*) AS n FROM emp GROUP BY dept) SELECT a.dept, b.dept
  FROM t a JOIN t b ON a.n = b.n + 1 WHERE a.dept = 2
----
2|4
2|9
2|NULL

WITH t AS (SELECT dept, count(*) AS n FROM emp GROUP BY dept) SELECT n FROM t WHERE dept = 1 UNION ALL
  SELECT n FROM t WHERE dept = 4
----
1
3

WITH a AS (SELECT id FROM emp WHERE id < 4), b AS (SELECT id + 1 AS id FROM a) SELECT *
  FROM a JOIN b USING (id)
----
2
3

WITH emp AS (SELECT id * 10 AS id FROM emp WHERE id < 3) SELECT id FROM emp
----
10
20

WITH unused AS (SELECT * FROM emp) SELECT 1
----
1

WITH t AS (SELECT 1 AS x) SELECT x, (WITH t AS (SELECT 2 AS x) SELECT x FROM t) FROM t
----
1|2

SELECT b, a FROM (VALUES (1, 'x'), (2, NULL), (NULL, 'z')) AS t (a, b)
----
NULL|2
x|1
z|NULL

SELECT name, label FROM dept JOIN (VALUES (1, 'one'), (3, 'three')) AS t (id, label) USING (id)
----
build|one
idle|three

SELECT * EXCLUDE (budget) FROM dept
----
1|build
2|sell
3|idle
4|mend
