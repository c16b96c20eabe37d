-- ORDER BY and LIMIT. NULLs come first in ascending order.
-- tables: staff

SELECT id FROM emp ORDER BY pay, id
---- ordered
5
8
7
6
4
2
3
1

SELECT id FROM emp ORDER BY pay DESC, id DESC
---- ordered
1
3
2
4
6
7
8
5

SELECT id FROM emp ORDER BY pay NULLS LAST, id
---- ordered
8
7
6
4
2
3
1
5

SELECT id FROM emp ORDER BY hired DESC NULLS FIRST, id
---- ordered
5
7
6
3
4
2
1
8

SELECT id, tag FROM emp ORDER BY tag, id
---- ordered
3|NULL
6|
5|Green
2|blue
7|blue
1|red
4|red
8|été

SELECT id, score FROM emp ORDER BY 2 DESC, 1
---- ordered
5|8.0
1|1.5
7|1.5
4|0.5
6|0.0
2|-2.25
3|NULL
8|NULL

SELECT -id AS id FROM emp ORDER BY id LIMIT 3
---- ordered
-8
-7
-6

SELECT id FROM emp ORDER BY id % 3, length(tag) DESC, id
---- ordered
6
3
7
1
4
5
2
8

SELECT dept, boss FROM emp ORDER BY ALL
---- ordered
NULL|2
1|NULL
1|1
1|1
2|1
2|4
4|4
9|7

SELECT dept FROM emp GROUP BY dept ORDER BY sum(pay) DESC
---- ordered
1
2
4
NULL
9

SELECT id FROM emp ORDER BY id LIMIT 0
---- ordered

SELECT id FROM emp ORDER BY id LIMIT 2 OFFSET 3
---- ordered
4
5

SELECT id FROM emp ORDER BY id LIMIT 99 OFFSET 6
---- ordered
7
8

SELECT id FROM emp ORDER BY id OFFSET 6
---- ordered
7
8

SELECT id FROM emp ORDER BY id LIMIT 1 OFFSET 99
---- ordered

SELECT id FROM emp WHERE id > 99 ORDER BY tag
---- ordered

SELECT count(*) FROM (SELECT * FROM emp LIMIT 7) t
----
7

SELECT count(*) FROM (SELECT * FROM emp LIMIT 5 OFFSET 5) t
----
3

SELECT 1 FROM emp LIMIT 7
----
1
1
1
1
1
1
1

SELECT 1 FROM emp LIMIT 4 OFFSET 6
----
1
1

SELECT id FROM (SELECT id FROM emp ORDER BY id LIMIT 4) t WHERE id > 2
----
3
4

SELECT id FROM (SELECT id FROM emp ORDER BY id LIMIT 5) t ORDER BY id DESC LIMIT 2
---- ordered
5
4
