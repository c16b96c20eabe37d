-- l and r share some keys, and both have duplicates and NULLs. Each INSERT is
-- under half of the one before, so each becomes a chunk of its own.
CREATE TABLE l (k INT, v INT, s TEXT);
INSERT INTO l VALUES (1, 10, 'a'), (2, 20, 'b'), (2, 21, 'b'), (3, NULL, 'c'), (5, 50, NULL);
INSERT INTO l VALUES (NULL, 60, 'z');
CREATE TABLE r (k INT, w INT, s TEXT);
INSERT INTO r VALUES (2, 20, 'b'), (2, 5, 'x'), (3, 30, 'c'), (4, 40, NULL), (1, NULL, 'y');
INSERT INTO r VALUES (NULL, 70, 'a');
CREATE TABLE nothing (k INT, w INT, s TEXT);
