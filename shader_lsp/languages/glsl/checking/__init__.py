"""The type checker: turns one item's syntax tree into its typed tree."""
