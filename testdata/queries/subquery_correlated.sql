-- Correlation by other means than equality, through several levels, and under LIMIT.
-- tables: staff

SELECT id FROM dept d WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id)
----
1
2
4

SELECT id FROM dept d WHERE NOT EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id AND pay > 100)
----
3
4

SELECT id FROM emp e WHERE EXISTS (SELECT 1 FROM emp o WHERE o.dept = e.dept AND o.id <> e.id)
  AND NOT EXISTS (SELECT 1 FROM emp o WHERE o.dept = e.dept AND o.pay > e.pay)
----
1
4
5

SELECT id, EXISTS (SELECT 1 FROM emp o WHERE o.boss = e.id) FROM emp e
----
1|true
2|true
3|false
4|true
5|false
6|false
7|true
8|false

SELECT id FROM dept d WHERE EXISTS (SELECT count(*) FROM emp e WHERE e.dept = d.id)
----
1
2
3
4

SELECT id FROM dept d WHERE budget = 0 OR EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id AND tag = 'blue')
----
1
4

SELECT EXISTS (SELECT 1 FROM emp), EXISTS (SELECT 1 FROM emp WHERE id < 0), EXISTS (SELECT 1 FROM emp LIMIT 0)
----
true|false|false

SELECT id, (SELECT count(*) FROM emp o WHERE o.pay > e.pay) FROM emp e
----
1|0
2|1
3|1
4|3
5|0
6|4
7|5
8|6

SELECT id, (SELECT sum(o.pay) FROM emp o WHERE o.dept = e.dept AND o.id <= e.id) FROM emp e
----
1|300.00
2|500.25
3|700.50
4|150.00
5|150.00
6|90.10
7|NULL
8|10.00

SELECT id, (SELECT count(*) FROM emp o WHERE o.dept = e.dept OR e.dept IS NULL) FROM emp e
----
1|3
2|3
3|3
4|2
5|2
6|1
7|8
8|1

SELECT id, (SELECT count(*) FROM emp o WHERE o.tag IS NOT DISTINCT FROM e.tag) FROM emp e
----
1|2
2|2
3|1
4|2
5|1
6|1
7|2
8|1

SELECT id, (SELECT max(o.id * d.id) FROM emp o) FROM dept d
----
1|8
2|16
3|24
4|32

SELECT id FROM dept d WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id AND EXISTS (SELECT 1 FROM emp o
  WHERE o.boss = e.id AND o.dept <> d.id))
----
1
2

SELECT id, (SELECT count(*) FROM emp e WHERE e.pay > (SELECT avg(pay) FROM emp o WHERE o.dept = d.id))
  FROM dept d
----
1|1
2|3
3|0
4|4

SELECT id FROM dept d WHERE NOT EXISTS (SELECT 1 FROM emp e WHERE e.tag = 'red' AND NOT EXISTS (SELECT 1
  FROM emp o WHERE o.boss = e.id AND o.dept = d.id))
----
2

SELECT id, (SELECT e.id FROM emp e WHERE e.dept = d.id ORDER BY pay DESC, e.id LIMIT 1) FROM dept d
----
1|1
2|4
3|NULL
4|6

SELECT id, (SELECT e.id FROM emp e WHERE e.dept = d.id ORDER BY e.id LIMIT 1 OFFSET 1) FROM dept d
----
1|2
2|5
3|NULL
4|NULL

SELECT id, (SELECT o.id FROM emp o WHERE o.hired < e.hired ORDER BY o.hired DESC, o.id LIMIT 1) FROM emp e
----
1|NULL
2|1
3|4
4|2
5|NULL
6|3
7|6
8|NULL

SELECT id, (SELECT sum(pay) FROM (SELECT pay FROM emp e WHERE e.dept = d.id ORDER BY e.id LIMIT 2) top)
  FROM dept d
----
1|500.25
2|150.00
3|NULL
4|90.10

SELECT id FROM dept d WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.id LIMIT 1)
----
1
2
4

SELECT id, (SELECT count(*) FROM (SELECT id FROM emp WHERE dept = d.id UNION SELECT boss FROM emp
  WHERE dept = d.id) u) FROM dept d
----
1|4
2|3
3|0
4|2

SELECT id, (SELECT count(b.id) FROM emp e LEFT JOIN emp b ON b.id = e.boss AND b.dept = d.id) FROM dept d
----
1|4
2|2
3|0
4|0

SELECT id, (SELECT max(n) FROM (SELECT count(*) AS n FROM emp e WHERE e.dept <= d.id GROUP BY tag) g)
  FROM dept d
----
1|1
2|2
3|2
4|2

SELECT d.id, t.id FROM dept d, LATERAL (SELECT id FROM emp e WHERE e.dept = d.id ORDER BY id DESC LIMIT 2) t
----
1|2
1|3
2|4
2|5
4|6

SELECT d.id, t.n FROM dept d LEFT JOIN LATERAL (SELECT count(*) AS n FROM emp e WHERE e.dept = d.id) t ON true
----
1|3
2|2
3|0
4|1

SELECT d.id, e.id FROM dept d JOIN emp e ON e.dept = d.id AND e.id = (SELECT min(id) FROM emp o
  WHERE o.dept = d.id)
----
1|1
2|4
4|6
