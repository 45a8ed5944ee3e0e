-- The soak runs this script, unchanged, after every kill. Each target is named after what its job does.
SET table.local-time-zone=UTC;
SET streamsql.use.eventtime=true;
SET morphling.job.checkpoint.interval=1000;

-- Flink SQL comes first, since its planner is slow to load while other jobs are catching up.
CREATE TABLE IF NOT EXISTS flink_orders (
  id BIGINT, customer STRING, amount BIGINT, millis BIGINT,
  ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector'='kafka', 'topic'='orders', 'format'='csv', 'scan.startup.mode'='earliest-offset');
CREATE TABLE IF NOT EXISTS flink_payments (
  id BIGINT, fee BIGINT, millis BIGINT,
  ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector'='kafka', 'topic'='payments', 'format'='csv', 'scan.startup.mode'='earliest-offset');

CREATE TABLE IF NOT EXISTS regular_join (id BIGINT, amount BIGINT, fee BIGINT) STORED AS HBASE;
INSERT INTO regular_join SELECT o.id, amount, fee FROM flink_orders o LEFT JOIN flink_payments p ON o.id = p.id;

CREATE TABLE IF NOT EXISTS interval_join (id BIGINT, fee BIGINT)
WITH ('connector'='kafka', 'topic'='interval_join', 'format'='csv', 'sink.delivery-guarantee'='exactly-once');
CREATE STREAMJOB IF NOT EXISTS interval_join AS ("
  INSERT INTO interval_join SELECT o.id, fee FROM flink_orders o JOIN flink_payments p
  ON o.id = p.id AND p.ts BETWEEN o.ts AND o.ts + INTERVAL '2' SECOND");
START STREAMJOB interval_join;

CREATE TABLE IF NOT EXISTS running_sum (id BIGINT, total BIGINT)
WITH ('connector'='filesystem', 'path'='running_sum', 'format'='csv', 'sink.rolling-policy.rollover-interval'='3 s');
INSERT INTO running_sum SELECT id, sum(amount) OVER (PARTITION BY customer ORDER BY ts) FROM flink_orders;

-- Slipstream, on the same topics.
CREATE STREAM IF NOT EXISTS orders (id BIGINT, customer STRING, amount BIGINT, millis BIGINT)
TBLPROPERTIES ('topic'='orders', 'timefield'='millis', 'transwarp.consumer.auto.offset.reset'='earliest');
CREATE STREAM IF NOT EXISTS payments (id BIGINT, fee BIGINT, millis BIGINT)
TBLPROPERTIES ('topic'='payments', 'timefield'='millis', 'transwarp.consumer.auto.offset.reset'='earliest');

CREATE TABLE IF NOT EXISTS rates (digit BIGINT, rate BIGINT);
INSERT OVERWRITE TABLE rates VALUES (0, 7), (1, 8), (2, 9), (3, 10), (4, 11);
CREATE TABLE IF NOT EXISTS keyed_rates (digit BIGINT, rate BIGINT) STORED AS HBASE;
INSERT INTO keyed_rates SELECT * FROM rates;

CREATE TABLE IF NOT EXISTS tumbling (closed BIGINT, customer STRING, n BIGINT, total BIGINT)
STORED AS ORC TBLPROPERTIES ('millrace.roll.interval.ms'='3000');
CREATE STREAMJOB IF NOT EXISTS tumbling AS ("
  INSERT INTO tumbling SELECT unix_timestamp(window_end), customer, count(*), sum(amount)
  FROM orders STREAMWINDOW (INTERVAL '2' SECOND) GROUP BY customer");
START STREAMJOB tumbling;

CREATE TABLE IF NOT EXISTS sliding (closed BIGINT, n BIGINT, largest BIGINT) PARTITIONED BY (digit BIGINT)
TBLPROPERTIES ('millrace.roll.interval.ms'='3000');
INSERT INTO sliding PARTITION (digit) SELECT unix_timestamp(window_end), count(*), max(amount), amount % 3
FROM orders STREAMWINDOW (LENGTH '10' SECOND SLIDE '2' SECOND) GROUP BY amount % 3;

CREATE STREAM IF NOT EXISTS distincts (closed BIGINT, customer STRING, n BIGINT)
TBLPROPERTIES ('topic'='distincts', 'millrace.delivery'='exactly-once');
CREATE STREAMJOB IF NOT EXISTS distincts AS ("
  INSERT INTO distincts SELECT unix_timestamp(window_end), customer, count(DISTINCT amount)
  FROM orders STREAMWINDOW (LENGTH '10' SECOND SLIDE '2' SECOND) GROUP BY customer");
START STREAMJOB distincts;

CREATE TABLE IF NOT EXISTS totals (customer STRING, n BIGINT, total BIGINT) STORED AS HBASE;
INSERT INTO totals SELECT customer, count(*), sum(amount)
FROM orders STREAMWINDOW (LENGTH INFINITE SLIDE '2' SECOND) GROUP BY customer;

CREATE TABLE IF NOT EXISTS window_join (id BIGINT, fee BIGINT) PARTITIONED BY (digit BIGINT)
STORED AS ORC TBLPROPERTIES ('millrace.roll.interval.ms'='3000');
CREATE STREAMJOB IF NOT EXISTS window_join AS ("
  INSERT INTO window_join PARTITION (digit) SELECT o.id, fee, amount % 2
  FROM orders STREAMWINDOW (INTERVAL '2' SECOND) o JOIN payments STREAMWINDOW (INTERVAL '2' SECOND) p ON o.id = p.id");
START STREAMJOB window_join;

CREATE STREAM IF NOT EXISTS map_join (id BIGINT, rate BIGINT) TBLPROPERTIES ('topic'='map_join');
INSERT INTO map_join SELECT /*+ MAPJOIN(rates) */ id, rate FROM orders JOIN rates ON amount % 10 = digit;

CREATE TABLE IF NOT EXISTS lookup_join (id BIGINT, rate BIGINT) TBLPROPERTIES ('millrace.roll.interval.ms'='3000');
INSERT INTO lookup_join SELECT /*+ GLKJOIN(keyed_rates) */ id, rate FROM orders JOIN keyed_rates ON amount % 10 = digit;
