"""The checker's core: its context, name resolution, expressions and statements."""
