-- Aggregates beyond the basic five, and grouping sets.
-- tables: analytic

SELECT g, median(x), quantile_cont(f, 0.3), quantile_disc(x, 0.5), mode(s ORDER BY s) FROM w GROUP BY g
----
NULL|7|0.25|7|z
a|20|1.2499999999999998|20|q
b|6|4|5|p

SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC), percentile_disc(0.4) WITHIN GROUP (ORDER BY s) FROM w
----
20|p

SELECT g, string_agg(s, '-' ORDER BY id DESC), string_agg(DISTINCT s, '' ORDER BY s), first(s ORDER BY x NULLS LAST, id), last(x ORDER BY id) FROM w GROUP BY g
----
NULL|z|z|z|NULL
a|q-r-q-p|pqr|p|35
b|p-p|p|p|7

SELECT g, arg_min(id, f), max_by(s, d), first(id ORDER BY id) FILTER (WHERE x > 10) FROM w WHERE id <> 6 GROUP BY g
----
NULL|7|z|NULL
a|4|q|2
b|5|p|NULL

SELECT g, round(var_samp(x), 6), round(stddev_pop(f), 6), round(covar_samp(x, f), 6), round(regr_slope(f, x), 6), regr_count(x, f) FROM w GROUP BY g HAVING g IS NOT NULL
----
a|106.25|3.288237|42.5|0.268421|3
b|2|0|0|0|2

SELECT round(corr(x, f), 6), round(regr_intercept(f, x), 6), round(regr_r2(f, x), 6), round(variance(DISTINCT x), 6) FROM w
----
0.713097|1.057292|0.508507|153.3

SELECT var_samp(v) FROM (VALUES (1000000001), (1000000002), (1000000003)) t (v)
----
1

SELECT bit_and(x), bit_or(x), bit_xor(x), product(f), count(DISTINCT (x + 1)) FROM w
----
0|63|44|-120|5

SELECT median(x), string_agg(s, ','), var_pop(x), arg_min(id, x) FROM w WHERE id > 100
----
NULL|NULL|NULL|NULL

SELECT count(*), sum(m), sum(length(t)) FROM (SELECT median(i) AS m, string_agg(CAST(i AS VARCHAR), ',') AS t FROM generate_series(1, 50000) t (i) GROUP BY i % 5000) u
----
5000|125002500|283894

SELECT g, s, count(*), sum(x), grouping(g, s) FROM w GROUP BY ROLLUP (g, s)
----
NULL|NULL|1|NULL|0
NULL|NULL|2|7|1
NULL|NULL|9|104|3
NULL|z|1|7|0
a|NULL|1|20|0
a|NULL|5|85|1
a|p|1|10|0
a|q|2|55|0
a|r|1|NULL|0
b|NULL|2|12|1
b|p|2|12|0

SELECT g, s, count(DISTINCT x), grouping(s) FROM w GROUP BY CUBE (g, s) HAVING grouping(g) = 0 OR s = 'p'
----
NULL|NULL|0|0
NULL|NULL|1|1
NULL|p|3|0
NULL|z|1|0
a|NULL|1|0
a|NULL|3|1
a|p|1|0
a|q|2|0
a|r|0|0
b|NULL|2|1
b|p|2|0

SELECT g, x > 9, max(id) FROM w GROUP BY GROUPING SETS ((g), (g, x > 9), (), ())
----
NULL|NULL|8
NULL|NULL|8
NULL|NULL|9
NULL|NULL|9
NULL|false|7
a|NULL|4
a|NULL|9
a|true|9
b|NULL|6
b|false|6

SELECT g, s, avg(x) FROM w GROUP BY g, ROLLUP (s)
----
NULL|NULL|7
NULL|NULL|NULL
NULL|z|7
a|NULL|20
a|NULL|21.25
a|p|10
a|q|27.5
a|r|NULL
b|NULL|6
b|p|6

SELECT g, count(*), sum(x) FROM w WHERE id > 100 GROUP BY ROLLUP (g)
----
NULL|0|NULL

SELECT count(*) FROM w GROUP BY ()
----
9

SELECT * FROM (SELECT g, count(g) AS n FROM w GROUP BY ROLLUP (g)) t WHERE g IS NULL
----
NULL|0
NULL|7

SELECT g, sum(x), rank() OVER (PARTITION BY grouping(g) ORDER BY sum(x)) FROM w GROUP BY ROLLUP (g)
----
NULL|104|1
NULL|7|1
a|85|3
b|12|2

SELECT id, (SELECT count(*) FROM (SELECT b.s FROM w b WHERE b.g = a.g GROUP BY ROLLUP (b.s)) t) FROM w a
----
1|5
2|5
3|5
4|5
5|2
6|2
7|1
8|1
9|5
