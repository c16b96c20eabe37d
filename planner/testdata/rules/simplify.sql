-- A term that every branch has becomes the key.
SELECT l.id, r.id FROM l, r WHERE (l.k = r.k AND l.id = 1) OR (l.k = r.k AND r.v = 30)
---- plan
1 k = k
---- rows
1|1
3|3

-- One that a branch lacks does not.
SELECT l.id, r.id FROM l, r WHERE (l.k = r.k AND l.id = 1) OR (l.id = 5 AND r.v = 30)
---- plan
1 on (k = k AND
1 where id = 1 OR id = 5
---- rows
1|1
5|3

-- Constants fold.
SELECT id FROM l WHERE NOT (1 + 2 >= id)
---- plan
1 where id > 3
---- rows
4
5

-- One that fails raises nothing in a branch that no row takes.
SELECT CASE WHEN id > 9 THEN CAST('x' AS INT) ELSE id END FROM l WHERE id = 1
---- plan
1 CAST('x'
---- rows
1
