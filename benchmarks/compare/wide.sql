-- one
SELECT 1
-- filter
SELECT count(*), sum(price) FROM events WHERE shop < 100 AND day >= DATE '2021-01-01'
-- in list
SELECT count(*) FROM events WHERE shop IN (3, 17, 99, 256, 301, 555, 700, 812, 900, 999) OR kind IN ('kind 3', 'kind 11')
-- arithmetic
SELECT sum(big * 3 + shop - person % 7), max(abs(big - person)) FROM events
-- floats
SELECT sum(sqrt(ratio) + ln(ratio + 1)), max(power(ratio, 0.3)), sum(floor(ratio)) FROM events
-- rounding
SELECT sum(round(price * 1.175, 2)), sum(round(ratio)) FROM events
-- wide decimals
SELECT shop, sum(huge), max(huge + price), sum(huge * 3) FROM events GROUP BY shop
-- case
SELECT sum(CASE WHEN shop < 100 THEN price WHEN shop < 500 THEN price * 2 WHEN kind = 'kind 1' THEN 0 ELSE 1 END), sum(greatest(shop, person % 1000)) FROM events
-- case to text
SELECT CASE WHEN big < 100000000 THEN 'low' WHEN big < 700000000 THEN 'middle' ELSE 'high' END AS level, count(*) FROM events GROUP BY 1
-- mostly null
SELECT count(rare), sum(rare), sum(coalesce(rare, shop)), count(*) FILTER (WHERE rare IS NULL) FROM events
-- bits
SELECT sum(big & 255), max(big >> 3 | shop), bit_xor(big) FROM events
-- length
SELECT sum(length(url)), max(length(email)) FROM events
-- upper
SELECT max(upper(url)), min(lower(email)) FROM events
-- substring
SELECT substring(url, 21, 4) AS part, count(*) FROM events GROUP BY 1
-- concat
SELECT max(kind || ':' || email), sum(length(concat(digits, '-', shop))) FROM events
-- replace
SELECT max(replace(url, 'example', 'x')), min(trim(lpad(digits, 12, ' '))), max(reverse(digits)) FROM events
-- split_part
SELECT split_part(email, '@', 2) AS host, count(*) FROM events GROUP BY 1
-- like
SELECT count(*) FROM events WHERE url LIKE '%search/%A%page=1%'
-- like ends
SELECT count(*) FROM events WHERE email LIKE 'user.1%' OR url LIKE '%=42'
-- ilike
SELECT count(*) FROM events WHERE email ILIKE '%example.net%'
-- regexp test
SELECT count(*) FROM events WHERE regexp_matches(url, '/(shop|search)/[0-9A-F]*AB[0-9]+\?')
-- regexp extract
SELECT regexp_extract(url, 'page=(\d+)', 1) AS page, count(*) FROM events GROUP BY 1
-- regexp replace
SELECT max(regexp_replace(email, '@.*$', '')) FROM events
-- md5
SELECT max(md5(email)) FROM events
-- text to number
SELECT sum(CAST(digits AS BIGINT)), sum(CAST(digits AS DOUBLE)) FROM events
-- number to text
SELECT max(CAST(big AS VARCHAR)), max(CAST(price AS VARCHAR)), max(CAST(moment AS VARCHAR)) FROM events
-- date parts
SELECT year(day), month(day), sum(hour(moment)) FROM events GROUP BY 1, 2
-- date_trunc
SELECT CAST(date_trunc('month', moment) AS DATE), count(*) FROM events GROUP BY 1
-- date arithmetic
SELECT max(moment + INTERVAL 3 MONTH), sum(CAST(moment AS DATE) - day) FROM events
-- strftime
SELECT max(strptime(strftime(moment, '%d/%m/%Y %H:%M'), '%d/%m/%Y %H:%M')) FROM events
-- json paths
SELECT sum(CAST(body->>'$.user.age' AS INT)), max(body->>'$.tags[0]') FROM documents
-- top numbers
SELECT id, big FROM events ORDER BY big DESC, id LIMIT 100
-- top strings
SELECT id, url FROM events ORDER BY url, id LIMIT 100
-- top rows
SELECT * FROM events ORDER BY ratio, id LIMIT 10
-- sort numbers
CREATE OR REPLACE TABLE sorted AS SELECT id, big FROM events ORDER BY big, id; SELECT * FROM sorted LIMIT 5
-- sort strings
CREATE OR REPLACE TABLE sorted AS SELECT id, url FROM events ORDER BY url, id; SELECT * FROM sorted LIMIT 5
-- rank
SELECT sum(r * shop) FROM (SELECT shop, rank() OVER (PARTITION BY shop ORDER BY big) AS r FROM events) w
-- first of each
SELECT sum(big) FROM (SELECT big FROM events QUALIFY row_number() OVER (PARTITION BY person ORDER BY moment, id) = 1) w
-- running sum
SELECT max(s), sum(s) FROM (SELECT sum(shop) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) AS s FROM events) w
-- moving max
SELECT sum(m) FROM (SELECT max(big) OVER (PARTITION BY kind ORDER BY id ROWS BETWEEN 500 PRECEDING AND 500 FOLLOWING) AS m FROM events) w
-- range frame
SELECT sum(n) FROM (SELECT count(*) OVER (PARTITION BY shop ORDER BY big RANGE 1000000 PRECEDING) AS n FROM events) w
-- lag
SELECT sum(abs(big - before)) FROM (SELECT big, lag(big) OVER (PARTITION BY person ORDER BY id) AS before FROM events) w
-- share of total
SELECT max(price / total) FROM (SELECT price, sum(price) OVER (PARTITION BY shop) AS total FROM events) w
-- distinct
SELECT count(*) FROM (SELECT DISTINCT shop, day FROM events) d
-- count distinct
SELECT count(DISTINCT big), count(DISTINCT email) FROM events
-- distinct by group
SELECT kind, count(DISTINCT person), sum(price) FROM events GROUP BY kind
-- group long text
SELECT count(*), max(n) FROM (SELECT url, count(*) AS n FROM events GROUP BY url) g
-- group text
SELECT email, sum(price) AS spent FROM events GROUP BY email ORDER BY spent DESC, email LIMIT 10
-- group many keys
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY kind, shop, day, rare, skewed) g
-- group skewed
SELECT count(*), max(s) FROM (SELECT sum(big) AS s FROM events GROUP BY skewed) g
-- rollup
SELECT kind, shop, sum(price), count(*) FROM events GROUP BY ROLLUP (kind, shop)
-- statistics
SELECT kind, stddev(ratio), round(corr(ratio, ratio + big), 6) FROM events GROUP BY kind
-- median
SELECT shop, median(ratio) FROM events GROUP BY shop
-- arg_max
SELECT shop, arg_max(email, big * 100000000 + id) FROM events GROUP BY shop
-- string_agg
SELECT sum(length(s)) FROM (SELECT string_agg(digits, ',') AS s FROM events GROUP BY person) g
-- join
SELECT age, sum(price) FROM events JOIN people USING (person) GROUP BY age
-- join text
SELECT age, count(*) FROM events e JOIN people p ON e.email = p.email GROUP BY age
-- join duplicates
SELECT sum(age + shop) FROM events e JOIN people p ON e.person = p.friend
-- join skewed
SELECT sum(age + shop) FROM events e JOIN people p ON e.skewed = p.person
-- join large
SELECT count(*), sum(a.shop - b.shop) FROM events a JOIN events b ON a.big = b.big
-- left join
SELECT count(*), count(age) FROM events e LEFT JOIN people p ON e.person = p.friend AND age < 30
-- full join
SELECT count(*), count(id), count(age) FROM (SELECT * FROM events WHERE shop < 200) e FULL JOIN people p ON e.person = p.friend
-- semi join
SELECT count(*) FROM people p WHERE EXISTS (SELECT 1 FROM events e WHERE e.person = p.person AND e.shop < p.age)
-- not in
SELECT count(*) FROM events WHERE person NOT IN (SELECT friend FROM people)
-- band join
SELECT band, count(*) FROM events JOIN bands ON big >= lo AND big < hi GROUP BY band
-- range join
SELECT count(*) FROM (SELECT big FROM events WHERE shop < 5) a JOIN (SELECT big FROM events WHERE shop > 994) b ON a.big BETWEEN b.big AND b.big + 10000
-- lateral
SELECT sum(top) FROM people p, LATERAL (SELECT big AS top FROM events e WHERE e.person = p.person ORDER BY big DESC LIMIT 2) l WHERE age = 30
-- scalar subquery
SELECT count(*) FROM events e WHERE price > (SELECT avg(price) FROM events o WHERE o.shop = e.shop)
-- union
SELECT count(*) FROM (SELECT person FROM events UNION SELECT big FROM events) u
-- intersect
SELECT count(*) FROM (SELECT person, shop FROM events INTERSECT SELECT friend, age FROM people) u
-- except all
SELECT count(*) FROM (SELECT person FROM events EXCEPT ALL SELECT friend FROM people) u
-- recursion wide
WITH RECURSIVE tree (person, depth) AS (SELECT CAST(1 AS BIGINT), 0 UNION ALL SELECT p.person, depth + 1 FROM tree t JOIN people p ON p.parent = t.person) SELECT count(*), max(depth) FROM tree
-- recursion deep
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) SELECT sum(i) FROM n
-- unnest
SELECT count(*), max(part) FROM (SELECT unnest(string_split(email, '.')) AS part FROM people) u
-- log search
SELECT * FROM logs WHERE c0 = 7 AND c1 = 'v7'
-- log summary
SELECT c1, count(*), sum(c3), max(c22), avg(c50), count(c99), sum(c78) FROM logs WHERE c10 IS NOT NULL GROUP BY c1
-- create table
CREATE OR REPLACE TABLE copied AS SELECT id, kind, price, email FROM events WHERE shop < 500; SELECT count(*) FROM copied
-- update
UPDATE ledger SET amount = -amount WHERE shop < 100; SELECT sum(amount) FROM ledger
-- delete, insert
DELETE FROM ledger WHERE shop = 7; INSERT INTO ledger SELECT id, shop, person FROM events WHERE shop = 7; SELECT sum(amount) FROM ledger
-- copy parquet
COPY events TO 'output.parquet' (OVERWRITE); SELECT 1
-- copy csv
COPY events TO 'output.csv' (OVERWRITE); SELECT 1
-- many rows
SELECT id, kind, price, email FROM events WHERE shop < 50
-- date_diff
SELECT sum(date_diff('hour', CAST(day AS DATETIME), moment)), sum(date_diff('month', day, DATE '2030-01-01')) FROM events
-- text to date
SELECT max(CAST(CAST(day AS VARCHAR) AS DATE)), max(CAST(CAST(moment AS VARCHAR) AS DATETIME)) FROM events
-- histogram
SELECT CAST(floor(ratio / 1000) AS INT), count(*) FROM events GROUP BY 1
-- or join
SELECT count(*) FROM (SELECT * FROM people WHERE age = 1) a JOIN (SELECT * FROM people WHERE age = 2) b ON a.friend = b.person OR a.person = b.friend
