"""A module's text, with all its branches at once, and as one setting of the flags leaves it."""
