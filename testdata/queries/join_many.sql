-- Joins of three tables and more.
-- tables: staff pairs

SELECT e.id, b.id, d.name FROM emp e, emp b, dept d WHERE e.boss = b.id AND b.dept = d.id
----
2|1|build
3|1|build
4|1|build
5|4|sell
6|4|sell
7|2|build

SELECT e.id, b.id, d.name FROM emp e LEFT JOIN emp b ON e.boss = b.id LEFT JOIN dept d ON b.dept = d.id
----
1|NULL|NULL
2|1|build
3|1|build
4|1|build
5|4|sell
6|4|sell
7|2|build
8|7|NULL

SELECT e.id, b.id, d.name FROM emp e LEFT JOIN emp b ON e.boss = b.id JOIN dept d ON b.dept = d.id
----
2|1|build
3|1|build
4|1|build
5|4|sell
6|4|sell
7|2|build

SELECT d.id, e.id, b.id FROM dept d LEFT JOIN (emp e JOIN emp b ON e.boss = b.id
  AND b.pay > 200) ON e.dept = d.id
----
1|2|1
1|3|1
2|4|1
3|NULL|NULL
4|NULL|NULL

SELECT d.id, l.k, r.k FROM dept d FULL JOIN l ON d.id = l.k FULL JOIN r ON l.k = r.k + 1
----
1|1|NULL
2|2|1
2|2|1
3|3|2
3|3|2
4|NULL|NULL
NULL|5|4
NULL|NULL|3
NULL|NULL|NULL
NULL|NULL|NULL

SELECT k, count(*) FROM l FULL JOIN r USING (k) FULL JOIN (SELECT id AS k FROM emp) e USING (k) GROUP BY k
----
1|1
2|4
3|1
4|1
5|1
6|1
7|1
8|1
NULL|2

SELECT a.id, b.id, c.id FROM emp a, emp b, emp c WHERE a.boss = b.id AND b.boss = c.id AND a.dept <> c.dept
----
5|4|1
6|4|1
8|7|2

SELECT count(*), sum(v), sum(w), sum(budget) FROM l, r, dept
----
144|3864|3960|41418.00

SELECT count(*) FROM l, nothing, dept
----
0

SELECT e.id, d.id FROM emp e, dept d WHERE (e.dept = d.id AND pay > 250) OR (e.dept = d.id AND name = 'sell')
----
1|1
4|2
5|2

SELECT l.v, r.w, d.id FROM l, r, dept d WHERE l.k = r.k AND r.k = d.id AND d.id = 2
----
20|20|2
20|5|2
21|20|2
21|5|2

SELECT l.v, r.w, d.id FROM l, r, dept d WHERE l.k + r.k = d.id
----
10|20|3
10|30|4
10|5|3
10|NULL|2
20|20|4
20|5|4
20|NULL|3
21|20|4
21|5|4
21|NULL|3
NULL|NULL|4

SELECT a.id, b.id FROM emp a JOIN emp b ON a.hired = b.hired AND a.id < b.id
----
1|8

SELECT a.id, b.id FROM emp a JOIN emp b ON a.score = b.score AND a.id <> b.id
----
1|7
7|1

SELECT v, e.id FROM l JOIN (SELECT id FROM emp ORDER BY id DESC LIMIT 4) e ON e.id = l.k
----
50|5

SELECT d.name, n FROM dept d JOIN (SELECT dept, count(*) AS n FROM emp GROUP BY dept) c ON c.dept = d.id
  WHERE d.id < 3
----
build|3
sell|2
