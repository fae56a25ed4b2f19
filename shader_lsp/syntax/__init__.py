"""From text to syntax trees: lexer, preprocessor, parser and the cache that makes them incremental."""
