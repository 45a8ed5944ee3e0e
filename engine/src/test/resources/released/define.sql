CREATE STREAM sales (item STRING, shop INT, price DECIMAL(10,2), ts TIMESTAMP)
  TBLPROPERTIES ('topic'='sales', 'timefield'='ts', 'millrace.watermark.delay'='0 s');
CREATE TABLE shops (shop INT, city STRING) STORED AS ORC;
INSERT INTO shops VALUES (1, 'Oslo'), (2, '上海');
CREATE TABLE tumbling (closed TIMESTAMP, item STRING, n BIGINT, total DECIMAL(20,2));
CREATE TABLE sliding (closed TIMESTAMP, shop INT, items BIGINT, top STRING) STORED AS ORC;
CREATE TABLE running (item STRING, n BIGINT, shops BIGINT) STORED AS ES;
CREATE TABLE pairs (closed TIMESTAMP, item STRING, low DECIMAL(10,2), high DECIMAL(10,2));
CREATE TABLE cities (closed TIMESTAMP, city STRING, price DECIMAL(10,2));
