"""WGSL's lexing and parsing, and the order in which its items are checked."""
