-- Expressions over columns with NULLs.
-- tables: staff

SELECT id, pay + 1, pay * pay, -pay, id - boss, id / 4, id % 3 FROM emp
----
1|301.00|90000.0000|-300.00|NULL|0.25|1
2|201.25|40100.0625|-200.25|1|0.5|2
3|201.25|40100.0625|-200.25|2|0.75|0
4|151.00|22500.0000|-150.00|3|1.0|1
5|NULL|NULL|NULL|1|1.25|2
6|91.10|8118.0100|-90.10|2|1.5|0
7|51.00|2500.0000|-50.00|5|1.75|1
8|11.00|100.0000|-10.00|1|2.0|2

SELECT id, pay > 100 AND score > 0, pay > 100 OR score > 0, NOT pay > 100 FROM emp
----
1|true|true|false
2|false|true|false
3|NULL|true|false
4|true|true|false
5|NULL|true|NULL
6|false|false|true
7|false|true|true
8|false|NULL|true

SELECT id FROM emp WHERE NOT (pay > 100 AND score > 0)
----
2
6
7
8

SELECT id FROM emp WHERE pay BETWEEN 90.1 AND 200.249
----
4
6

SELECT id FROM emp WHERE id < 2.5 OR id = 4.0 OR id = 5.5
----
1
2
4

SELECT id FROM emp WHERE id < 3000000000 AND id > -3000000000 AND id <> 300
----
1
2
3
4
5
6
7
8

SELECT id FROM emp WHERE hired >= DATE '2020-01-01' AND hired < DATE '2020-01-01' + INTERVAL 1 YEAR
----
2
4

SELECT id, CAST(hired + INTERVAL 1 MONTH AS DATE), hired + 1, hired - DATE '2020-01-01' FROM emp
----
1|2019-02-28|2019-02-01|-335
2|2020-03-29|2020-03-01|59
3|2022-01-31|2022-01-01|730
4|2020-07-15|2020-06-16|166
5|NULL|NULL|NULL
6|2023-04-01|2023-03-02|1155
7|2024-08-04|2024-07-05|1646
8|2019-02-28|2019-02-01|-335

SELECT id, tag LIKE '%e%', tag NOT LIKE 'b_ue', tag ILIKE 'g%', tag LIKE '_t_' FROM emp
----
1|true|true|false|false
2|true|false|false|false
3|NULL|NULL|NULL|NULL
4|true|true|false|false
5|true|true|true|false
6|false|true|false|false
7|true|false|false|false
8|false|true|false|true

SELECT id, upper(tag), length(tag), substring(tag, 2, 2), tag || '!' FROM emp
----
1|RED|3|ed|red!
2|BLUE|4|lu|blue!
3|NULL|NULL|NULL|NULL
4|RED|3|ed|red!
5|GREEN|5|re|Green!
6||0||!
7|BLUE|4|lu|blue!
8|ÉTÉ|3|té|été!

SELECT id FROM emp WHERE tag IN ('red', '', 'none')
----
1
4
6

SELECT id FROM emp WHERE tag > 'blue'
----
1
4
8

SELECT id, CASE WHEN pay > 200 THEN 'high' WHEN pay > 60 THEN tag END, CASE dept WHEN 1 THEN pay ELSE 0 END
  FROM emp
----
1|high|300.00
2|high|200.25
3|high|200.25
4|red|0.00
5|NULL|0.00
6||0.00
7|NULL|0.00
8|NULL|0.00

SELECT id, coalesce(boss, dept, 0), nullif(dept, 1), greatest(dept, boss) FROM emp
----
1|1|NULL|1
2|1|NULL|1
3|1|NULL|1
4|1|2|2
5|4|2|4
6|4|4|4
7|2|NULL|2
8|7|9|9

SELECT id, CAST(pay AS INT), CAST(pay AS TEXT), round(pay, 1), CAST(id AS DOUBLE) FROM emp
----
1|300|300.00|300.0|1.0
2|200|200.25|200.3|2.0
3|200|200.25|200.3|3.0
4|150|150.00|150.0|4.0
5|NULL|NULL|NULL|5.0
6|90|90.10|90.1|6.0
7|50|50.00|50.0|7.0
8|10|10.00|10.0|8.0

SELECT id FROM emp WHERE NULL
----

SELECT id FROM emp WHERE pay = pay
----
1
2
3
4
6
7
8
