"""What a token does, as far as spacing cares. A role takes the place of the token's kind.

Brackets, commas and the like keep their text as their role; names, numbers and strings keep their kind.
"""

import re

from shader_lsp.syntax.nodes import NAME, NUMBER, STRING

DIRECTIVE = "DIRECTIVE"  # a whole one
KEYWORD = "KEYWORD"  # one that a condition or an operand follows
LOOSE_NAME = "LOOSE_NAME"  # authors differ on a space between it and its bracket: `layout (`, `template <`
BINARY, PREFIX, POSTFIX = "BINARY", "PREFIX", "POSTFIX"
TEMPLATE_OPEN, TEMPLATE_CLOSE = "_OPEN", "_CLOSE"
LIST_OPEN, LIST_CLOSE = "LIST_OPEN", "LIST_CLOSE"  # the braces of an initializer
ATTRIBUTE_OPEN, ATTRIBUTE_CLOSE = "ATTRIBUTE_OPEN", "ATTRIBUTE_CLOSE"
ANNOTATIONS_CLOSE = "ANNOTATIONS_CLOSE"  # the `>` of an effect's `< string name = "a"; >`
CAST_CLOSE = "CAST_CLOSE"
CONDITION_CLOSE = "CONDITION_CLOSE"  # the `)` of `if (a)`
LABEL_COLON = "LABEL_COLON"  # no space before it
UNKNOWN = "UNKNOWN"  # the space around it stays as it is

OPERAND_ENDS = frozenset((NAME, LOOSE_NAME, NUMBER, STRING, ")", "]", POSTFIX, TEMPLATE_CLOSE, LIST_CLOSE))
OPERAND_ENDS |= {ANNOTATIONS_CLOSE}

is_macro_like = re.compile(r"_*[A-Z][A-Z0-9_]+").fullmatch
is_numeric_type = re.compile(
    r"(?:bool|u?int|dword|half|float|double|min\d\d(?:float|u?int))(?:\d\d_t)?(?:[1-4](?:x[1-4])?)?"
).fullmatch
