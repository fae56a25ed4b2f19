"""The formatter. It changes only the white space between tokens: see docs/formatting.md."""
