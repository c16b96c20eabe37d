-- Keys, defaults, UPDATE, DELETE and ALTER TABLE.

CREATE TABLE stock (
  id INT AUTO_INCREMENT PRIMARY KEY,
  code VARCHAR(3) NOT NULL,
  qty INT DEFAULT (2 + 3),
  note TEXT DEFAULT 'it''s' NOT NULL,
  key INT,
  UNIQUE KEY by_code (code),
  KEY (qty)
);
INSERT INTO stock (code) VALUES ('a'), ('äöü');
INSERT INTO stock VALUES (10, 'c', DEFAULT, 'x', NULL);
INSERT INTO stock SET code = 'd', id = 0;

SELECT * FROM stock
----
1|a|5|it's|NULL
2|äöü|5|it's|NULL
10|c|5|x|NULL
11|d|5|it's|NULL

INSERT INTO stock (id, code) VALUES (20, 'e'), (10, 'f')
---- error
id = 10

INSERT INTO stock (id, code) VALUES (3, 'e'), (4, 'e')
---- error
by_code

INSERT INTO stock (id, code) VALUES (3, 'a')
---- error
code = "a"

INSERT INTO stock (id, code) VALUES (3, 'long')
---- error
at most 3

INSERT INTO stock (id, code) SELECT id + 2, code || 'x' FROM stock
---- error
at most 3

UPDATE stock SET code = 'c' WHERE id = 1
---- error
by_code

UPDATE stock SET note = NULL WHERE id > 10
---- error
cannot be NULL

-- Every assignment sees the row as it was, and keys are checked at the end.
UPDATE stock SET id = id + 1, qty = id, key = qty;
UPDATE stock SET note = (SELECT max(code) FROM stock s WHERE s.id < stock.id) WHERE id IN (3, 12);
UPDATE stock SET qty = DEFAULT ORDER BY id DESC LIMIT 1;

SELECT * FROM stock
----
2|a|1|it's|5
3|äöü|2|a|5
11|c|10|x|5
12|d|5|äöü|5

INSERT INTO stock (id, code, qty) VALUES (30, 'a', 100), (31, 'n', 1), (32, 'n', 2), (11, 'z', 7)
  ON DUPLICATE KEY UPDATE qty = qty + VALUES(qty);
INSERT INTO stock (id, code, qty) VALUES (40, 'd', 9) AS new ON DUPLICATE KEY UPDATE qty = new.qty * stock.qty, code = 'D';
INSERT IGNORE INTO stock (id, code) VALUES (2, 'q'), (50, 'd'), (51, 'd');
REPLACE INTO stock (id, code, qty) VALUES (3, 'c', 0);

SELECT id, code, qty FROM stock
----
2|a|101
3|c|0
12|D|45
31|n|3
50|d|5

INSERT INTO stock (id, code) VALUES (60, 'y'), (2, 'w') ON DUPLICATE KEY UPDATE code = 'y'
---- error
by_code

CREATE TABLE sold (code TEXT, n INT);
INSERT INTO sold VALUES ('a', 1), ('n', 3), ('none', 9);
UPDATE stock s JOIN sold ON sold.code = s.code SET s.qty = s.qty - sold.n;
DELETE s FROM sold s LEFT JOIN stock USING (code) WHERE stock.id IS NULL;
DELETE FROM stock WHERE qty = 0 AND EXISTS (SELECT 1 FROM sold WHERE sold.code = stock.code);
DELETE FROM stock ORDER BY qty LIMIT 1;

SELECT id, qty FROM stock UNION ALL SELECT NULL, sum(n) FROM sold
----
2|100
12|45
50|5
NULL|4

ALTER TABLE stock DROP COLUMN note, DROP key, ADD COLUMN since DATE NOT NULL DEFAULT '2020-02-29' AFTER id,
  RENAME COLUMN qty TO amount, MODIFY code VARCHAR(9);
ALTER TABLE stock RENAME TO goods;
INSERT INTO goods (code) VALUES (NULL), (NULL);

SELECT id > 50, since, code, amount FROM goods
----
false|2020-02-29|a|100
false|2020-02-29|D|45
false|2020-02-29|d|5
true|2020-02-29|NULL|5
true|2020-02-29|NULL|5

CREATE UNIQUE INDEX once ON goods (amount, since)
---- error
amount = 5 and since = 2020-02-29

ALTER TABLE goods ADD more INT NOT NULL
---- error
cannot be NULL

DROP INDEX by_code ON goods;
INSERT INTO goods (code) VALUES ('a');
CREATE INDEX late ON goods (since DESC, code);
DROP INDEX qty;

SHOW COLUMNS FROM goods
---- ordered
id|int|NO|PRI|NULL|auto_increment
since|date|NO|MUL|2020-02-29|
code|varchar(9)|YES||NULL|
amount|int|YES||(2 + 3)|

SELECT column_name, index_name, seq_in_index FROM information_schema.statistics WHERE table_name = 'goods'
----
id|PRIMARY|1
since|late|1
code|late|2

CREATE TABLE twin LIKE goods;
RENAME TABLE goods TO spare, twin TO goods, spare TO twin;
TRUNCATE twin;
INSERT INTO twin () VALUES ();

SELECT id, (SELECT count(*) FROM goods) FROM twin
----
1|0

CREATE TABLE bad (a INT DEFAULT 'x')
---- error
DEFAULT of column "a"

DROP TABLE twin, goods, sold;
