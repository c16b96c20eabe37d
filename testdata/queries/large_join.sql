-- Joins over several chunks, on dense, sparse and text keys.
-- tables: large

SELECT count(*), sum(b.small) FROM big a JOIN big b ON a.n = b.n + 1
----
299999|899997

SELECT count(*), sum(a.n), sum(b.n) FROM big a JOIN big b ON a.sparse = b.sparse WHERE b.small = 3
----
42857|6428507143|6428507143

SELECT count(*), sum(a.n) FROM big a JOIN big b ON a.word = b.word AND a.small = b.small WHERE b.n < 50000
----
70000|7049965000

SELECT count(*), count(t.n), sum(t.n) FROM big LEFT JOIN thousand t ON gap = t.n
----
300000|54546|27245727

SELECT count(*), count(big.n) FROM thousand t LEFT JOIN big ON big.n = t.n * 500
----
1000|600

SELECT count(*), count(a.n), count(b.n) FROM big a FULL JOIN big b ON a.n = b.n + 100000 AND a.small <> 2
----
428571|300000|300000

SELECT count(*) FROM big WHERE gap NOT IN (SELECT n FROM thousand)
----
218181

SELECT count(*) FROM thousand WHERE n + 4500 NOT IN (SELECT gap FROM big)
----
0

SELECT count(*), sum(n) FROM big a WHERE NOT EXISTS (SELECT 1 FROM big b WHERE b.gap = a.n
  AND b.small = a.small AND b.n < 9000)
----
295455|44988488635

SELECT count(*) FROM big a WHERE n > (SELECT avg(n) FROM big b WHERE b.gap = a.gap)
----
136364

SELECT d, count(*), sum(price) FROM digits, thousand t, big WHERE t.n % 10 = d AND gap = t.n
  AND d < 3 GROUP BY d
----
0|5454|1350135.000
1|5455|1353132.500
2|5455|1355635.000

-- One key has more matches than a batch holds.
SELECT count(*), sum(n) FROM digits JOIN big ON d = small WHERE d IN (2, 8)
----
42857|6428464286
