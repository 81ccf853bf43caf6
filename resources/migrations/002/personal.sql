-- A JSON list of the earlier turns that the model was shown. NULL in a turn of format 1: any earlier one.
ALTER TABLE turns ADD COLUMN history TEXT;
