-- A JSON list of the earlier turns that the model was shown. NULL in a turn of format 1: any earlier one.
ALTER TABLE turns ADD COLUMN history TEXT;

-- A JSON list of the ids of the documents that the user has chosen to ask about.
ALTER TABLE conversations ADD COLUMN chosen_ids TEXT NOT NULL DEFAULT '[]';
