"""Bounds that keep hostile or runaway input from taking all time or memory. Each is far above real use."""

FILE_BYTES = 8 << 20
INCLUDE_DEPTH = 64
INCLUDES_PER_UNIT = 10_000
MACRO_NESTING = 256
EXPANDED_TOKENS = 500_000  # per declaration
EXPANDED_TOKENS_PER_UNIT = 2_000_000
RECOVERY_DEPTH = 5_000  # of the parser's stack, in a declaration with a syntax error
SYNTAX_ERRORS_PER_ITEM = 100
ITEMS_WITH_ERRORS = 1_000  # declarations with errors, in one unit
TYPE_NESTING = 255  # of structs and arrays
TEMPLATE_DEPTH = 256
INSTANCES_PER_ITEM = 4_096
TEMPLATE_ARGUMENT_CHARACTERS = 10_000
CONSTANT_COMPONENTS = 1 << 18
FORMAT_NESTING = 256  # of brackets, and of conditionals, in a file that is formatted
CALL_DEPTH = 50_000  # Python frames: a chain of operators or of `else if` takes two or three per link
