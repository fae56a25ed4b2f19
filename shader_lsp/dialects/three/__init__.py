"""three.js: its materials, its chunks, and the effects of the postprocessing library."""
