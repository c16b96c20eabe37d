CREATE TABLE emp (id INT NOT NULL, name VARCHAR, dept INT, pay DECIMAL(8,2), hired DATE);
INSERT INTO emp VALUES
  (1, 'Ann', 10, 100.50, '2020-01-31'), (2, 'Bob', 10, 80.00, '2021-06-15'), (3, 'cy', 20, 80.00, '2019-12-01'),
  (4, 'Di', NULL, NULL, NULL), (5, 'Ed_', 40, 55.25, '2024-02-29');
CREATE TABLE dept (dept INT, title VARCHAR);
INSERT INTO dept VALUES (10, 'sales'), (20, 'ops'), (30, 'legal'), (NULL, 'none');
CREATE TABLE a (k INT, x INT);
INSERT INTO a VALUES (1, 10), (2, 20), (2, 21), (NULL, 30);
CREATE TABLE b (k BIGINT, y INT);
INSERT INTO b VALUES (2, 200), (3, 300), (NULL, 400);
CREATE TABLE c (k INT, z INT);
INSERT INTO c VALUES (1, 7), (3, 8);
CREATE TABLE nothing_here (n INT);
CREATE VIEW paid (who, amount) AS SELECT name, pay FROM emp WHERE pay > 60;
