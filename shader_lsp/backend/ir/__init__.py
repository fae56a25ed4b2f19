"""The IR: typed values in structured blocks, lowered from the typed tree. docs/back-end.md describes it."""
