-- The MQTT topic filter whose messages are a station's lines.
ALTER TABLE stations ADD COLUMN topic TEXT;
