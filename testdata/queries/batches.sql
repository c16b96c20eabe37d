-- Work that takes a shorter way once there are many rows, or many rounds.

CREATE VIEW t AS SELECT i, i * 7919 % 1009 AS g, NULLIF(i * 104729 % 997, 5) AS x, 'w' || CAST(i * 31 % 5003 AS VARCHAR) || repeat('é', CAST(i % 7 = 0 AS INT)) || repeat('Ab', i % 11) AS s,
  DATE '1968-11-30' + CAST(i * 37 % 3000 AS INT) AS d, CAST(DATE '1969-01-31' + CAST(i * 13 % 900 AS INT) AS DATETIME) + INTERVAL (i * 7907 % 86400) SECOND AS m FROM range(30000) AS r(i)

SELECT count(*), sum(i) FROM (SELECT i FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY x DESC, i) <= 2) w
----
2018|31734059

SELECT count(*), sum(i), sum(r) FROM (SELECT i, rank() OVER (PARTITION BY g % 7, i % 2 ORDER BY x) AS r FROM t) w WHERE r BETWEEN 2 AND 9
----
100|1546282|554

SELECT count(*), sum(i) FROM (SELECT i FROM t QUALIFY rank() OVER (ORDER BY s DESC) < 20) w
----
19|262400

SELECT count(*), sum(i) FROM (SELECT i FROM t QUALIFY dense_rank() OVER (PARTITION BY g % 3 ORDER BY x) <= 2) w
----
61|907500

SELECT sum(n), sum(i) FROM (SELECT i, count(*) OVER w AS n, row_number() OVER w AS r FROM t WINDOW w AS (PARTITION BY g % 3 ORDER BY i DESC ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)) w WHERE r = 1
----
30000|89978

SELECT sum(i) FROM range(5) AS r(k), LATERAL (SELECT i FROM t WHERE g % 5 = k ORDER BY x, i LIMIT 3 OFFSET 1) l
----
185557

SELECT sum(year(d) * i), sum(month(d) * i), sum(day(d) * i), sum(quarter(d) * i), sum(week(d) * i), sum(dayofyear(d) * i), sum((last_day(d) - d) * i), sum(isodow(d) * i) FROM t
----
887606769490|2925865310|7064548890|1125673380|11939317110|82115955300|6641198570|1799891350

SELECT sum(hour(m) * i), sum(minute(m) * i), sum(second(m) * i), sum((CAST(m AS DATE) - d) * i) FROM t
----
5173568385|13274752640|13274725000|-445189977600

SELECT sum((d - CAST(date_trunc('quarter', m) AS DATE)) * i), sum((d - CAST(date_trunc('week', d) AS DATE)) * i), sum(hour(date_trunc('hour', m)) * i), count(DISTINCT date_trunc('minute', m)) FROM t
----
465583151696|1349906350|5173568385|30000

SELECT sum((CAST(m + INTERVAL 13 MONTH AS DATE) - d) * i), sum(minute(m - INTERVAL 1 MONTH) * i), sum((CAST(d - INTERVAL 3 YEAR AS DATE) - d) * i) FROM t
----
-267198415910|13274752640|-493074052850

SELECT min(strftime(m, '%H%M%S.%d/%m/%Y')), max(CAST(m AS VARCHAR)), min(CAST(d AS VARCHAR)), count(*) FILTER (WHERE strptime(strftime(m, '%d/%m/%Y %T'), '%d/%m/%Y %H:%M:%S') = m) FROM t
----
000000.31/01/1969|1971-07-19 22:51:01|1968-11-30|30000

SELECT count(try_strptime(lpad(CAST(i % 33 AS VARCHAR), 2, '0') || '/02/2024 ' || CAST(i % 20 + 10 AS VARCHAR), '%d/%m/%Y %H')) FROM t
----
18455

SELECT sum(length(s) * i), sum(length(upper(s) || s) * i), max(upper(s)), min(lower(s)), count(DISTINCT s), count(*) FILTER (WHERE s ILIKE '%3Éab%'), max(upper(s || 'ɐ')) FROM t
----
6714459623|13428919246|W9ÉABABABABABABABABAB|w0ab|30000|390|W9Ɐ

SELECT CASE WHEN x < 100 THEN 'low' WHEN x < 500 THEN NULL WHEN i < 9000 THEN 'low' ELSE 'high' END, count(*) FROM t GROUP BY 1
----
NULL|12037
high|10490
low|7473

SELECT sum(greatest(i, g * 20, 777)), sum(least(i, g * 20)), sum(i & g), sum(i | x), bit_xor(i * g), bit_or(g), sum(i % 1009 * g), sum((i - 500) % 7) FROM t
----
517776059|234602840|7507199|457062730|5982039|1023|7559869960|86998

SELECT sum(ln(i + 1)), sum(exp(g / 100)), sum(power(i, 0.3)), sum(sqrt(x)), sum(log10(i + 1)), sum(round(i / 8)), sum(floor(-i / 7)) FROM t
----
279274.65323697065|7.128548224493697e+07|508515.99524563877|630921.4880568085|121287.44083626062|5.625e+07|-6.4296429e+07

SELECT CAST(sum(h * 3 - h * i) AS VARCHAR), CAST(max(h + i) AS VARCHAR), CAST(min(-h * h) AS VARCHAR) FROM (SELECT i, CAST(i - 9000 AS DECIMAL(38, 0)) * 100000000000007 AS h FROM t) w
----
-494914505000034644015350000|2099900000000176992|-4409580010000617341201400021606942049

SELECT count(*), sum(length(p) * i), max(p) FROM (SELECT i, unnest(string_split(s, 'bA')) AS p FROM t) u
----
152716|3032867815|w9éA

SELECT p, count(*) FROM (SELECT unnest(string_split(s, sep)) AS p FROM (VALUES ('é"', ''), ('', ''), (',null,', ','), (NULL, ',')) v(s, sep)) u GROUP BY 1
----
é|1
"|1
|3
null|1

WITH RECURSIVE n (i, s) AS (SELECT 1, 'a' UNION ALL SELECT i + 1, right(s || CAST(i AS VARCHAR), 9) FROM n WHERE i < 5000) SELECT count(*), sum(i), max(s) FROM n
----
5000|12502500|a12345678

WITH RECURSIVE walk (at_row, steps) AS (SELECT CAST(0 AS BIGINT), 0 UNION ALL SELECT i + g % 50 + 1, steps + 1 FROM walk JOIN t ON i = at_row) SELECT count(*), sum(at_row), max(steps) FROM walk
----
984|14742447|983

-- The rounds are small, then large, and then small again.
WITH RECURSIVE n (depth, k) AS (SELECT 0, CAST(0 AS BIGINT) UNION ALL SELECT depth + 1, j FROM n JOIN range(5000) AS r(j) ON j = 0 OR depth % 40 = 39 WHERE depth < 100 AND k = 0) SELECT count(*), sum(depth * k), max(depth) FROM n
----
10099|1499700000|100

SELECT sum(date_diff('hour', d, m) * i), sum(date_diff('quarter', m, d) * i), sum(date_diff('day', d, m) * i), sum(date_diff('year', d, DATE '1971-01-01') * i), sum(date_diff('minute', d, DATE '1971-01-01')) FROM t
----
-10679385894015|4876202026|-445189977600|-686334490|-31860000000

SELECT count(*) FILTER (WHERE CAST(CAST(m AS VARCHAR) AS DATETIME) = m AND CAST(CAST(d AS VARCHAR) AS DATE) = d), sum(CAST(floor(x / 7) AS INT)), sum(CAST(-i / 3 AS BIGINT)) FROM t
----
30000|2121284|-149995000

SELECT count(*), sum(a.i - 2 * b.i) FROM (SELECT * FROM t WHERE i < 3000) a JOIN (SELECT * FROM t WHERE i % 9 = 0) b ON (a.x = b.x OR a.g = b.g AND a.i < 2000 OR a.i = b.i) AND a.d < b.d + 900
----
12467|-364225493
