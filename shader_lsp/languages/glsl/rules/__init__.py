"""Rules that only judge: each reports what is wrong, and builds no part of the typed tree."""
