"""How blocks lie in memory: tables, the picture, a smaller order, and the host's side."""
