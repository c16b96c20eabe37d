CREATE TABLE w (id INT, g TEXT, x INT, f DOUBLE, d DATE, s TEXT);
INSERT INTO w VALUES (1,'a',10,1.5,'2024-01-31','p'),(2,'a',20,NULL,'2024-02-01','q'),(3,'a',20,2.5,'2024-02-29',NULL),(4,'a',NULL,-1,NULL,'r'),(5,'b',5,4,'2024-03-01','p'),(6,'b',7,4,'2024-03-05','p'),(7,NULL,7,0.25,'2024-03-31','z'),(8,NULL,NULL,NULL,NULL,NULL),(9,'a',35,8,'2024-04-30','q');
