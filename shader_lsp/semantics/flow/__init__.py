"""Flow analysis over the typed tree, for all languages. `summaries.py` is the way in, and keeps the results by item."""
