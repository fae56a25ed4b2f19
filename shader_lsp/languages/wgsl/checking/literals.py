"""Numbers as they are written."""

import math
import re
from functools import lru_cache

from shader_lsp.languages.wgsl.checking.context import Context
from shader_lsp.languages.wgsl.types.arithmetic import LARGEST, rounded_to
from shader_lsp.languages.wgsl.types.naga import WIDE_SUFFIXES
from shader_lsp.languages.wgsl.types.names import SUFFIXES
from shader_lsp.languages.wgsl.types.printer import PRINTER
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.types import ABSTRACT_FLOAT, ABSTRACT_INT, HALF, Scalar
from shader_lsp.semantics.model.values import Number, integer_range, round_float
from shader_lsp.source import codes
from shader_lsp.syntax.nodes import Node

_TYPES = {suffix: scalar for scalar, suffix in SUFFIXES.items()}
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|[0-9]+)([iu]?)")
_DECIMAL = re.compile(r"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)([fh]?)")
_HEXADECIMAL = re.compile(r"(0[xX](?:[0-9a-fA-F]+\.?[0-9a-fA-F]*|\.[0-9a-fA-F]+)(?:[pP][+-]?[0-9]+)?)((?<=[0-9])[fh]|)")
_LONGEST_INTEGER = 400  # characters; Python refuses to read a much longer one


def number_literal(context: Context, token: Node) -> tree.Expression:
    read = _read(token.text, context.is_naga)
    if isinstance(read, str):
        return context.reject(codes.INVALID_LITERAL, token, read)
    if read[0] is HALF:
        context.require("f16", token, "the suffix 'h'")
    return tree.literal(token, read[0], read[1])


@lru_cache(maxsize=4096)
def _read(text: str, for_naga: bool = False) -> tuple[Scalar, Number] | str:
    """The type and value, or what is wrong."""
    if for_naga and (wide := WIDE_SUFFIXES.get(text[-2:])):
        return _read_wide(text[:-2], wide)
    if match := _INTEGER.fullmatch(text):
        digits, scalar = match[1], _TYPES.get(match[2], ABSTRACT_INT)
        if digits[0] == "0" and digits[1:2].isdigit():
            return "an integer cannot start with 0"
        if len(digits) > _LONGEST_INTEGER or int(digits, 0) not in integer_range(scalar):
            return _too_large(scalar)
        return scalar, int(digits, 0)
    if match := _DECIMAL.fullmatch(text):
        scalar, value = _TYPES.get(match[2], ABSTRACT_FLOAT), float(match[1])
        rounded = rounded_to(scalar, value)
        return _too_large(scalar) if (rounded if for_naga else value) > LARGEST[scalar] else (scalar, rounded)
    match = _HEXADECIMAL.fullmatch(text)
    if not match or (match[2] and "p" not in text.lower()):
        return f"'{text}' is not a number; the suffixes are i, u, f and h"
    scalar = _TYPES.get(match[2], ABSTRACT_FLOAT)
    try:
        value = float.fromhex(match[1])
    except OverflowError:
        value = math.inf
    if value > LARGEST[scalar]:
        return _too_large(scalar)
    return (
        (scalar, value) if round_float(scalar, value) == value else f"'{PRINTER.type(scalar)}' cannot hold this exactly"
    )


def _read_wide(digits: str, scalar: Scalar) -> tuple[Scalar, Number] | str:
    if scalar.is_float:
        read = _read(digits + "." * digits.isdigit())
        is_bare = isinstance(read, tuple) and read[0] is ABSTRACT_FLOAT
        return (scalar, read[1]) if isinstance(read, tuple) and is_bare else "this is not a floating-point number"
    if not _INTEGER.fullmatch(digits + "u") or (digits[0] == "0" and digits[1:2].isdigit()):
        return "this is not an integer"
    is_in_range = len(digits) <= _LONGEST_INTEGER and int(digits, 0) in integer_range(scalar)
    return (scalar, int(digits, 0)) if is_in_range else _too_large(scalar)


def _too_large(scalar: Scalar) -> str:
    return f"this number is too large for '{PRINTER.type(scalar)}'"
