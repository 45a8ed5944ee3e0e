SET table.local-time-zone=UTC;
SET streamsql.use.eventtime=true;
CREATE STREAM sales (item STRING, price INT, sold TIMESTAMP)
  TBLPROPERTIES ('topic'='sales', 'timefield'='sold', 'millrace.watermark.delay'='0 s');
CREATE TABLE runs (item STRING, n BIGINT, total BIGINT);
CREATE TABLE rises (item STRING, low INT, high INT);
CREATE TABLE running (item STRING, total BIGINT);
INSERT INTO runs SELECT item, count(*), sum(price) FROM sales SESSIONWINDOW (GAP '2' MINUTE KEYEDBY(item)) GROUP BY item;
INSERT INTO rises SELECT a.item, a.price, b.price
FROM PATTERN (a=sales[price = 1] FOLLOWEDBY b=sales[price > 4 AND item = a.item]) WITHIN ('5' MINUTE);
INSERT INTO running SELECT item, sum(price) OVER (PARTITION BY item RANGE '2' MINUTE PRECEDING) FROM sales;

CREATE TABLE events (
  sale ROW<item STRING, price INT, sold TIMESTAMP(3)>,
  origin ROW<item STRING, country STRING>,
  ts AS sale.sold,
  WATERMARK FOR ts AS ts
) WITH ('connector'='kafka', 'topic'='events', 'format'='json', 'scan.startup.mode'='earliest-offset');
CREATE VIEW sold AS SELECT sale.item AS item, sale.price AS price, ts FROM events;
CREATE TABLE minutes (item STRING, total INT);
CREATE TABLE shipped (price INT, country STRING);
CREATE TABLE dearest (item STRING, price INT) STORED AS ES;
CREATE TABLE prices (item STRING, n BIGINT) STORED AS ES;
INSERT INTO minutes SELECT item, sum(price) FROM TUMBLE(TABLE sold, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY item, window_start, window_end;
INSERT INTO shipped SELECT s.price, o.origin.country FROM sold s JOIN events o ON s.item = o.origin.item;
INSERT INTO dearest SELECT item, price
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY price DESC) AS place FROM sold) WHERE place = 1;
INSERT INTO prices SELECT item, count(DISTINCT price) FROM sold GROUP BY item;
