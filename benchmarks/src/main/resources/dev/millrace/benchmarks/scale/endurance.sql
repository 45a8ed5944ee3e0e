-- The jobs of the endurance check. All their state expires, so a server that runs them has no reason to grow.
ALTER APPLICATION `default` SET APPPROPERTIES ('streamsql.use.eventtime'='true', 'table.exec.state.ttl'='30 s');

CREATE STREAM orders (id BIGINT, customer STRING, amount BIGINT, millis BIGINT)
TBLPROPERTIES ('topic'='orders', 'timefield'='millis');
CREATE STREAM payments (id BIGINT, fee BIGINT, millis BIGINT) TBLPROPERTIES ('topic'='payments', 'timefield'='millis');
CREATE TABLE rates (digit BIGINT, rate BIGINT);
INSERT INTO rates VALUES (0, 7), (1, 8), (2, 9), (3, 10), (4, 11);

CREATE STREAM sliding (customer STRING, n BIGINT) TBLPROPERTIES ('topic'='sliding', 'millrace.delivery'='exactly-once');
CREATE STREAMJOB sliding AS ("
  INSERT INTO sliding SELECT /*+ MAPJOIN(rates) */ customer, count(DISTINCT rate)
  FROM orders STREAMWINDOW (LENGTH '30' SECOND SLIDE '5' SECOND) JOIN rates ON amount % 5 = digit GROUP BY customer");

CREATE TABLE paid (id BIGINT, fee BIGINT) PARTITIONED BY (minute_of_day BIGINT)
STORED AS ORC TBLPROPERTIES ('millrace.roll.interval.ms'='20000');
CREATE STREAMJOB paid AS ("
  INSERT INTO paid PARTITION (minute_of_day) SELECT o.id, fee, o.millis DIV 60000 % 1440
  FROM orders STREAMWINDOW (INTERVAL '5' SECOND) o JOIN payments STREAMWINDOW (INTERVAL '5' SECOND) p ON o.id = p.id");

CREATE TABLE visits (customer STRING, n BIGINT) STORED AS HBASE;
CREATE STREAMJOB visits AS ("
  INSERT INTO visits SELECT customer, count(*) FROM orders SESSIONWINDOW (GAP '10' SECOND KEYEDBY(customer))
  GROUP BY customer");

CREATE TABLE flink_orders (
  id BIGINT, customer STRING, amount BIGINT, millis BIGINT,
  ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector'='kafka', 'topic'='orders', 'format'='csv', 'scan.startup.mode'='latest-offset');
CREATE TABLE flink_payments (id BIGINT, fee BIGINT, millis BIGINT)
WITH ('connector'='kafka', 'topic'='payments', 'format'='csv', 'scan.startup.mode'='latest-offset');

CREATE TABLE spending (customer STRING, n BIGINT, total BIGINT) STORED AS HBASE;
CREATE STREAMJOB spending AS ("
  INSERT INTO spending SELECT customer, count(*), sum(amount) FROM flink_orders GROUP BY customer");

CREATE TABLE fees (id BIGINT, fee BIGINT) WITH ('connector'='kafka', 'topic'='fees', 'format'='json');
CREATE STREAMJOB fees AS ("INSERT INTO fees SELECT o.id, fee FROM flink_orders o JOIN flink_payments p ON o.id = p.id");

CREATE TABLE takings (customer STRING, total BIGINT) STORED AS ORC;
CREATE STREAMJOB takings AS ("
  INSERT INTO takings SELECT customer, sum(amount) FROM TUMBLE(TABLE flink_orders, DESCRIPTOR(ts), INTERVAL '5' SECOND)
  GROUP BY customer, window_start, window_end");

START STREAMJOBS;
