CREATE TABLE l (id INT, k INT, s TEXT);
INSERT INTO l VALUES (1, 1, '10'), (2, 1, '20'), (3, 2, '30'), (4, NULL, 'x'), (5, 9, 'y');
CREATE TABLE r (id INT, k INT, v INT);
INSERT INTO r VALUES (1, 1, 10), (2, 2, NULL), (3, 2, 30), (4, NULL, 40), (5, 7, 50);
-- Two stores share a name. Sales cover days 5,000 to 5,099 of the calendar.
CREATE TABLE store (id INT, name TEXT);
INSERT INTO store VALUES (0, 'north'), (1, 'south'), (2, 'north'), (3, 'west');
CREATE TABLE calendar AS SELECT n AS id, CAST(floor(n / 50) AS INT) AS season FROM generate_series(0, 9999) AS g(n);
CREATE TABLE sale AS SELECT n AS id, n % 3 AS store, 5000 + n % 100 AS day, n % 7 AS amount FROM generate_series(0, 2999) AS g(n);
