CREATE TABLE dept (id INT NOT NULL, name TEXT, budget DECIMAL(12,2));
INSERT INTO dept VALUES (1, 'build', 900.00), (2, 'sell', 250.50), (3, 'idle', NULL), (4, 'mend', 0.00);
CREATE TABLE emp (id INT NOT NULL, dept INT, boss INT, pay DECIMAL(8,2), hired DATE, tag TEXT, score DOUBLE);
INSERT INTO emp VALUES
  (1, 1, NULL, 300.00, '2019-01-31', 'red', 1.5), (2, 1, 1, 200.25, '2020-02-29', 'blue', -2.25),
  (3, 1, 1, 200.25, '2021-12-31', NULL, NULL), (4, 2, 1, 150.00, '2020-06-15', 'red', 0.5),
  (5, 2, 4, NULL, NULL, 'Green', 8), (6, 4, 4, 90.10, '2023-03-01', '', 0);
INSERT INTO emp VALUES (7, NULL, 2, 50.00, '2024-07-04', 'blue', 1.5), (8, 9, 7, 10.00, '2019-01-31', 'été', NULL);
