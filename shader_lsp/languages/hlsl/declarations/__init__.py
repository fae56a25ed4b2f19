"""Checks declarations: variables, functions, structs, enums, buffers and namespaces."""
