-- sort
COPY (SELECT * FROM lineitem ORDER BY l_shipdate, l_partkey, l_orderkey, l_linenumber) TO 'output.parquet' (OVERWRITE);
SELECT * FROM 'output.parquet' LIMIT 1000
-- group by comment
SELECT n, count(*), sum(length(l_comment)), sum(quantity) FROM (SELECT l_comment, count(*) AS n, sum(l_quantity) AS quantity FROM lineitem GROUP BY l_comment) g GROUP BY n
-- window
SELECT sum(r % 1000 * l_quantity), sum(running), max(l_comment) FROM (
  SELECT l_quantity, l_comment, row_number() OVER w AS r, sum(l_quantity) OVER w AS running FROM lineitem
  WINDOW w AS (PARTITION BY l_suppkey ORDER BY l_shipdate, l_orderkey, l_linenumber)) w
-- one long window
SELECT tile, sum(l_quantity), sum(before), sum(moving) FROM (
  SELECT l_quantity, ntile(10) OVER w AS tile, lag(l_partkey) OVER w AS before, sum(l_quantity) OVER (w ROWS 100000 PRECEDING) AS moving FROM lineitem
  WINDOW w AS (ORDER BY l_extendedprice, l_orderkey, l_linenumber)) w GROUP BY tile
-- self-join
SELECT count(*), sum(a.l_quantity - b.l_tax), max(a.l_comment || b.l_shipmode) FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey AND a.l_partkey = b.l_partkey
