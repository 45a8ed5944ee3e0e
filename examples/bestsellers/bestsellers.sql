-- Keeps the two best-selling products of each category in a topic, in Flink SQL.
-- With no 'properties.bootstrap.servers', the tables are on the embedded broker.

CREATE TABLE sales (
  sale_id BIGINT,
  sku STRING,
  units INT,
  arrived AS PROCTIME()
) WITH ('connector' = 'kafka', 'topic' = 'sales', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset');

-- The product table's changes, as Debezium captures them.
CREATE TABLE products (
  sku STRING,
  name STRING,
  category STRING,
  PRIMARY KEY (sku) NOT ENFORCED
) WITH ('connector' = 'kafka', 'topic' = 'products', 'format' = 'debezium-json', 'scan.startup.mode' = 'earliest-offset');

CREATE TABLE bestsellers (
  category STRING,
  place BIGINT,
  name STRING,
  units INT,
  PRIMARY KEY (category, place) NOT ENFORCED
) WITH ('connector' = 'upsert-kafka', 'topic' = 'bestsellers', 'key.format' = 'json', 'value.format' = 'json');

-- A till sends a sale again if it gets no answer. Only the first copy counts.
CREATE VIEW distinct_sales AS
SELECT sku, units
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY sale_id ORDER BY arrived) AS copy_number FROM sales)
WHERE copy_number = 1;

CREATE VIEW units_sold AS
SELECT p.category, p.name, s.units
FROM (SELECT sku, SUM(units) AS units FROM distinct_sales GROUP BY sku) s
JOIN products p ON p.sku = s.sku;

INSERT INTO bestsellers
SELECT category, place, name, units
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY category ORDER BY units DESC, name) AS place FROM units_sold)
WHERE place <= 2;
