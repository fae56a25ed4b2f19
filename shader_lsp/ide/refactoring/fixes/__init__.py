"""Quick fixes: the edits that mend a diagnostic."""
