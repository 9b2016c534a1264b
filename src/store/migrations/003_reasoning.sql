-- What a model wants sent back with its reply, as JSON.
ALTER TABLE step ADD COLUMN reasoning TEXT;
