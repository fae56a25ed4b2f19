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
HOST_CHARACTERS = 1_000_000  # in a file of host code, and in one string with its constants put in
MINIFIED_LINE = 2_000  # characters
SHADERS_PER_HOST = 1_000
UNCLOSED_STRINGS = 4  # after which the rest of a host file is taken as it lexes
STRING_NESTING = 32  # of constants, brackets and templates, in the expression of a string
STRING_PARTS = 100_000
STRING_USES = 200  # of one name, which are read for what they tell of its string
