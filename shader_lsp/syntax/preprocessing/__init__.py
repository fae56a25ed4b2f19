"""C's preprocessor: directives, macros and conditions."""
