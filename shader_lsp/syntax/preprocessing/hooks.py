"""What a language, or a host before it, can change in the preprocessor."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from shader_lsp.source import codes
from shader_lsp.source.environment import Environment, Key
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.nodes import Token
from shader_lsp.syntax.preprocessing.conditions import Condition
from shader_lsp.syntax.preprocessing.macros import Macro

if TYPE_CHECKING:
    from shader_lsp.syntax.preprocessing.preprocessor import Preprocessor


class PreprocessorHooks:
    """Where a language's preprocessor differs from C's."""

    lexer: Lexer
    has_preprocessor = True
    redefinition_code = codes.MACRO_REDEFINED
    includes_once = False  # as if each file had `#pragma once`
    repeats_macros = True  # whether a macro may be defined again in the same words
    counts_lines = True  # whether it has `#line`, `__LINE__` and `__FILE__`
    calls_span_lines = True  # whether a macro's arguments may go on in the next line
    condition: type[Condition] = Condition

    def directive(self, name: Token, arguments: list[Token], preprocessor: Preprocessor) -> bool:
        """Handles a `#pragma` or a directive that C lacks. False if the language does not know it either."""
        return name.text == "pragma"

    def check_macro_name(self, name: Token, preprocessor: Preprocessor) -> bool:
        """Whether the name may be defined or undefined. Reports why not."""
        return True

    def undefined_value(self, name: Token, preprocessor: Preprocessor) -> int:
        """The value in an `#if` of a name that is no macro."""
        return 0

    def line_after_directive(self, number: int, environment: Environment[Macro]) -> int:
        """The number of the line that follows `#line number`."""
        return number


@dataclass(frozen=True, slots=True)
class HostPreprocessor:
    """A preprocessor that a host runs first.

    If it is lenient, a macro may be defined again, though the host's own values win; `#if` drops fractions; and
    `#version` may come late.
    """

    least_version: int = 0  # it raises a lower `#version` to this one
    include_directives: tuple[str, ...] = ()  # that it takes as `#include`
    entry_pragmas: tuple[tuple[str, str], ...] = ()  # each `#pragma WORD function` that it takes, with the stage
    is_lenient: bool = True

    def takes(self, line: list[Token], preprocessor: Preprocessor) -> bool:
        """Sees each active line first. True if the compiler does not get it."""
        return False


HOST_PREPROCESSOR = Key[HostPreprocessor]("host preprocessor")
