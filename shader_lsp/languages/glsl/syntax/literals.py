"""Number literals."""

import re
from functools import lru_cache

from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import Scalar
from shader_lsp.semantics.model.values import Number, round_float, wrap

_INTEGER = re.compile(r"(?:0[xX]([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]*))([a-zA-Z]*)")
_FLOAT = re.compile(r"((?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)(\w*)")
_INTEGER_SUFFIXES = {
    "": types.INT,
    "u": types.UINT,
    "l": types.INT64,
    "ul": types.UINT64,
    "s": types.INT16,
    "us": types.UINT16,
}
_FLOAT_SUFFIXES = {"": types.FLOAT, "f": types.FLOAT, "lf": types.DOUBLE, "hf": types.HALF}
_LONGEST = 1024


@lru_cache(maxsize=4096)
def read_number(text: str) -> tuple[Scalar, Number] | str:
    """The literal's type and value, or why it has none."""
    if len(text) > _LONGEST:
        return f"a number may have at most {_LONGEST} characters"
    if match := _FLOAT.fullmatch(text):
        if scalar := _FLOAT_SUFFIXES.get(match[2].lower()):
            return scalar, round_float(scalar, float(match[1]))
    elif match := _INTEGER.fullmatch(text):
        group = next(group for group in (1, 2, 3) if match[group])
        value = int(match[group], (16, 8, 10)[group - 1])
        if scalar := _INTEGER_SUFFIXES.get(match[4].lower()):
            # A literal may fill all the bits of a signed type: 0xFFFFFFFF is -1.
            fits = value < 1 << scalar.bits
            return (scalar, wrap(scalar, value)) if fits else f"'{text}' does not fit in {scalar.bits} bits"
        if match[4].lower() in _FLOAT_SUFFIXES:
            return f"a floating-point number needs a point or an exponent: '{value}.0{match[4]}'"
    return f"'{text}' is not a valid number"
