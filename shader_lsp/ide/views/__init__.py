"""Read-only views of a shader."""
