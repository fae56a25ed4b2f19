"""Files, settings, and which context each file is analysed in."""
