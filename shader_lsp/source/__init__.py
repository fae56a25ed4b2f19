"""Text, places in it, and what we have to say about them."""
