-- Watches card payments for stolen cards, in three named jobs that can each be stopped and redeployed.

CREATE APPLICATION fraud WITH APPPROPERTIES ('streamsql.use.eventtime'='true');
USE APPLICATION fraud;

CREATE STREAM attempts (card STRING, amount DECIMAL(10,2), country STRING, approved BOOLEAN, made TIMESTAMP)
  ROW FORMAT SERDE 'JsonSerDe'
  TBLPROPERTIES ('topic'='attempts', 'timefield'='made');

CREATE TABLE alerts (raised TIMESTAMP, card STRING, rule STRING, detail STRING) STORED AS ORC;

-- A keyed table: it holds each card's latest spree.
CREATE TABLE sprees (card STRING, began TIMESTAMP, payments BIGINT, total DECIMAL(20,2)) STORED AS ES;

-- A thief tries a card with small amounts until one goes through, and then spends.
CREATE OR REPLACE STREAMJOB card_testing AS ("
  INSERT INTO alerts
  SELECT spend.made, spend.card, 'card testing', concat(spend.amount, ' after a trial of ', trial.amount)
  FROM PATTERN (
    declined=attempts[NOT approved AND amount < 5],
    trial=attempts[card = declined.card AND approved AND amount < 5]
    FOLLOWEDBY spend=attempts[card = declined.card AND approved AND amount >= 200])
  WITHIN ('10' MINUTE)");

-- One card cannot be in two countries within half an hour.
CREATE OR REPLACE STREAMJOB two_countries AS ("
  INSERT INTO alerts
  SELECT later.made, later.card, 'two countries', concat(earlier.country, ' then ', later.country)
  FROM PATTERN (earlier=attempts, later=attempts[card = earlier.card AND country <> earlier.country])
  WITHIN ('30' MINUTE)");

-- A spree is three or more approved payments, each less than five minutes after the last.
CREATE OR REPLACE STREAMJOB spending_sprees AS ("
  INSERT INTO sprees
  SELECT card, window_start, count(*), sum(amount)
  FROM (SELECT * FROM attempts WHERE approved) SESSIONWINDOW (GAP '5' MINUTE KEYEDBY(card))
  GROUP BY card HAVING count(*) >= 3");

START STREAMJOBS;
