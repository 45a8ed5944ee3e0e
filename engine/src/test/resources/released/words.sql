SET table.local-time-zone=UTC;
INSERT INTO latest SELECT state, earliest.discard + 1 jobproperties FROM state earliest WHERE appproperties IS NULL;
