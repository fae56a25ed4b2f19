"""Number literals. A leading 0 does not make one octal."""

import re

from shader_lsp.semantics.model.types import FLOAT, INT, UINT, Scalar
from shader_lsp.semantics.model.values import Number, round_float, wrap

_INTEGER = re.compile(r"(?:0x([0-9a-f]+)|([0-9]+))(u?)")
_FLOAT = re.compile(r"((?:[0-9]+\.[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|[0-9]+e[+-]?[0-9]+)f?")
_LONGEST = 1024


def read_number(text: str) -> tuple[Scalar, Number] | str:
    """The literal's type and value, or why it has none."""
    if len(text) > _LONGEST:
        return f"a number may have at most {_LONGEST} characters"
    if match := _FLOAT.fullmatch(text.lower()):
        return FLOAT, round_float(FLOAT, float(match[1]))
    if match := _INTEGER.fullmatch(text.lower()):
        scalar = UINT if match[3] else INT
        return scalar, wrap(scalar, int(match[1], 16) if match[1] else int(match[2]))
    if text[:-1].isdecimal() and text[-1] in "fF":
        return f"a floating-point number needs a point or an exponent: '{text[:-1]}.0'"
    return f"'{text}' is not a valid number"
