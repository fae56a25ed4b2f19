"""Number literals. One with no suffix has an abstract type, and takes that of whatever it meets."""

import math
import re
from functools import lru_cache

from shader_lsp.languages.hlsl.types.names import basic_types
from shader_lsp.semantics.model import types
from shader_lsp.semantics.model.types import Scalar
from shader_lsp.semantics.model.values import Number, integer_range, round_float
from shader_lsp.syntax.preprocessing.conditions import character_value

_INTEGER = re.compile(r"(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|(0[0-7]*)|([1-9][0-9]*))([a-zA-Z]*)")
_FLOAT = re.compile(r"((?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)(#INF)?(\w*)")
_HEX_FLOAT = re.compile(r"(0[xX](?:[0-9a-fA-F]+\.?[0-9a-fA-F]*|\.[0-9a-fA-F]+)[pP][+-]?[0-9]+)()(\w*)")
# For each suffix, the types to try until one holds the value.
_INTEGER_SUFFIXES = {
    "": (types.ABSTRACT_INT, types.UINT64),
    "u": (types.UINT, types.UINT64),
    "l": (types.INT, types.UINT, types.INT64, types.UINT64),
    "ll": (types.INT64, types.UINT64),
    **dict.fromkeys(("ul", "lu"), (types.UINT, types.UINT64)),
    **dict.fromkeys(("ull", "llu"), (types.UINT64,)),
}
_FLOAT_SUFFIXES = {"f": "float", "h": "half", "l": "double"}
_LONGEST = 1024


def _float(text: str) -> float:
    try:
        return float.fromhex(text) if text[1] in "xX" else float(text)
    except OverflowError:
        return math.inf


@lru_cache(maxsize=4096)
def read_number(text: str, has_16_bit_types: bool) -> tuple[Scalar, Number] | str:
    """The literal's type and value, or why it has none."""
    if len(text) > _LONGEST:
        return f"a number may have at most {_LONGEST} characters"
    if text[0] == "'":
        return types.UINT, character_value(text)
    if match := _FLOAT.fullmatch(text) or _HEX_FLOAT.fullmatch(text):
        name = _FLOAT_SUFFIXES.get(match[3].lower(), "")
        scalar = basic_types(has_16_bit_types).get(name) if match[3] else types.ABSTRACT_FLOAT
        if isinstance(scalar, Scalar):
            return scalar, math.inf if match[2] else round_float(scalar, _float(match[1]))
    elif match := _INTEGER.fullmatch(text):
        group = next(group for group in (1, 2, 3, 4) if match[group])
        value = int(match[group], (16, 2, 8, 10)[group - 1])
        if candidates := _INTEGER_SUFFIXES.get(match[5].lower()):
            fitting = next((each for each in candidates if value in integer_range(each)), None)
            return (fitting, value) if fitting else f"'{text}' does not fit in 64 bits"
        if match[5].lower() in _FLOAT_SUFFIXES:
            return f"a floating-point number needs a point or an exponent: '{value}.0{match[5]}'"
    return f"'{text}' is not a valid number"
