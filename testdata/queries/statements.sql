-- Making, filling and dropping tables and views.

CREATE TABLE t (id INT NOT NULL, name TEXT, price DECIMAL(5,2));
INSERT INTO t VALUES (1, 'a', 1.005);
INSERT INTO t (name, id) VALUES ('b', 2);

SELECT * FROM t
----
1|a|1.01
2|b|NULL

-- A failed INSERT adds none of its rows.
INSERT INTO t VALUES (3, 'c', 1), (NULL, 'd', 1)
---- error
cannot be NULL

INSERT INTO t VALUES (3, 'c', 1), (4, 'd', 1000)
---- error
1000

INSERT INTO t SELECT id + 2, name, price FROM t;

SELECT * FROM T
----
1|a|1.01
2|b|NULL
3|a|1.01
4|b|NULL

CREATE TABLE t (x INT)
---- error
already exists

CREATE TABLE IF NOT EXISTS t AS SELECT 1 AS x;
CREATE VIEW named (n) AS SELECT id FROM t WHERE name = 'a';
CREATE TABLE copied AS SELECT * FROM named;
INSERT INTO t VALUES (5, 'a', NULL);

SELECT 'view', n FROM named UNION ALL SELECT 'table', n FROM copied
----
table|1
table|3
view|1
view|3
view|5

CREATE OR REPLACE TABLE copied AS SELECT n * 10 AS n FROM copied;

SELECT * FROM copied
----
10
30

CREATE OR REPLACE TABLE copied AS SELECT CAST(name AS INT) AS n FROM t
---- error
cannot convert

SELECT * FROM copied
----
10
30

CREATE TABLE bare AS SELECT * FROM t WHERE id > 99;

SELECT count(*), max(name) FROM bare
----
0|NULL

DROP TABLE named
---- error
DROP VIEW

DROP TABLE absent
---- error
unknown table

DROP TABLE IF EXISTS absent;
DROP TABLE bare;

SHOW FULL TABLES
---- ordered
copied|BASE TABLE
named|VIEW
t|BASE TABLE

-- These headings and type names are Volley's own.
DESCRIBE t
---- ordered
id|INT|NO
name|VARCHAR|YES
price|DECIMAL(5,2)|YES

-- A DROP that fails drops nothing.
DROP TABLE copied, absent
---- error
unknown table

SELECT count(*) FROM copied
----
2

DROP TABLE t;

SELECT * FROM named
---- error
unknown table
