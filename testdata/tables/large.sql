-- 300,000 rows fill several chunks. n is dense, sparse is not, and gap has NULLs.
CREATE TABLE digits (d BIGINT);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE thousand AS SELECT a.d * 100 + b.d * 10 + c.d AS n FROM digits a, digits b, digits c;
CREATE TABLE big AS
SELECT n, n % 7 AS small, n * 2654435761 % 1000000000039 AS sparse,
  CASE WHEN n % 11 <> 0 THEN n % 5000 END AS gap,
  'k' || CAST(n % 40000 AS TEXT) AS word, CAST(n % 1000 AS DECIMAL(9,2)) * 0.5 AS price
FROM (SELECT a.n * 1000 + b.n AS n FROM thousand a, thousand b WHERE a.n < 300) numbers;
