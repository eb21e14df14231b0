"""Users' files, as people and spreadsheets save them, turned into the model's objects."""
