SET streamsql.use.eventtime=true;
SET table.local-time-zone=UTC;
INSERT INTO tumbling SELECT window_end, item, count(*), sum(price)
FROM sales STREAMWINDOW (INTERVAL '1' MINUTE) GROUP BY item;
INSERT INTO sliding SELECT window_end, shop, count(DISTINCT item), max(item)
FROM sales STREAMWINDOW (LENGTH '2' MINUTE SLIDE '1' MINUTE) GROUP BY shop;
INSERT INTO running SELECT item, count(*), count(DISTINCT shop)
FROM sales STREAMWINDOW (LENGTH INFINITE SLIDE '1' MINUTE) GROUP BY item;
INSERT INTO pairs SELECT window_end, a.item, a.price, b.price
FROM sales STREAMWINDOW (LENGTH '2' MINUTE SLIDE '1' MINUTE) a
JOIN sales STREAMWINDOW (INTERVAL '1' MINUTE) b ON a.item = b.item AND a.price < b.price;
INSERT INTO cities SELECT window_end, city, price
FROM sales STREAMWINDOW (INTERVAL '1' MINUTE) s JOIN shops ON s.shop = shops.shop ORDER BY price DESC LIMIT 2;
