"""The type checker: turns the syntax of one WGSL item into the typed tree."""
