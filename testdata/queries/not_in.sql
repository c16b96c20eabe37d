-- IN, NOT IN, ANY and ALL under three-valued logic.
-- tables: pairs

CREATE TABLE crew (id INT, team INT);
INSERT INTO crew VALUES (5, 1), (6, 2), (7, 3);
CREATE TABLE ban (id INT, team INT);
INSERT INTO ban VALUES (8, 1), (9, 1), (10, 1);
INSERT INTO ban VALUES (NULL, 2);

SELECT id FROM crew WHERE id NOT IN (SELECT id FROM ban)
----

SELECT id FROM crew c WHERE id NOT IN (SELECT id FROM ban b WHERE b.team = c.team)
----
5
7

SELECT v FROM l WHERE k IN (SELECT k FROM r)
----
10
20
21
NULL

SELECT v FROM l WHERE k NOT IN (SELECT k FROM r)
----

SELECT v FROM l WHERE k NOT IN (SELECT k FROM r WHERE k IS NOT NULL)
----
50

SELECT v FROM l WHERE k NOT IN (SELECT k FROM nothing)
----
10
20
21
50
60
NULL

SELECT v FROM l WHERE s NOT IN (SELECT s FROM r WHERE w < 35)
----
10
60

SELECT k, k IN (SELECT k FROM r), k IN (SELECT k FROM r WHERE k > 2), k IN (SELECT k FROM nothing) FROM l
----
1|true|false|false
2|true|false|false
2|true|false|false
3|true|true|false
5|NULL|false|false
NULL|NULL|NULL|false

SELECT k, v, v IN (SELECT w FROM r WHERE r.k = l.k) FROM l
----
1|10|NULL
2|20|true
2|21|false
3|NULL|NULL
5|50|false
NULL|60|false

SELECT k, v, v NOT IN (SELECT w FROM r WHERE r.k > l.k) FROM l
----
1|10|true
2|20|true
2|21|true
3|NULL|NULL
5|50|true
NULL|60|true

SELECT v FROM l WHERE k IN (SELECT k FROM r WHERE w > 25) OR v = 50
----
50
NULL

SELECT v FROM l WHERE (k IN (SELECT k FROM r)) IS NULL
----
50
60

SELECT v FROM l WHERE (k, s) IN (SELECT k, s FROM r)
----
20
21
NULL

SELECT k, k > ALL (SELECT k FROM r WHERE k < 3), k > ALL (SELECT k FROM r), k > ALL (SELECT k FROM nothing)
  FROM l
----
1|false|false|true
2|false|false|true
2|false|false|true
3|true|false|true
5|true|NULL|true
NULL|NULL|NULL|true

SELECT k, k < ANY (SELECT k FROM r WHERE k < 3), k < ANY (SELECT k FROM r), k < ANY (SELECT k FROM nothing)
  FROM l
----
1|true|true|false
2|false|true|false
2|false|true|false
3|false|true|false
5|false|NULL|false
NULL|NULL|NULL|false

SELECT v FROM l WHERE k <> ALL (SELECT k FROM r WHERE w <= 30)
----
10
50

SELECT k, k IN (1, 3), k NOT IN (1, 3), k IN (1, NULL), k NOT IN (1, NULL) FROM l
----
1|true|false|true|false
2|false|true|NULL|NULL
2|false|true|NULL|NULL
3|true|false|NULL|NULL
5|false|true|NULL|NULL
NULL|NULL|NULL|NULL|NULL

SELECT v FROM l WHERE k NOT IN (1, NULL)
----

SELECT NULL IN (SELECT k FROM nothing), NULL IN (SELECT k FROM r), 4 IN (SELECT k FROM r), 9 IN (SELECT k
  FROM r)
----
false|NULL|true|NULL
