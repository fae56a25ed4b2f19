"""What a language can tell of a file's context from its text, so that the context need not be configured.

`code` is the text without comments, and with `\\n` for line breaks. None of this runs on a keystroke.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import ClassVar

from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.lexer import Lexer
from shader_lsp.syntax.translation_unit import Unit

VARYING_NAME = "_defined_"  # before the name of a define, where it fills a hole as a constant


def defines_function(code: str, name: str) -> bool:
    return name in code and re.search(rf"\w\s+{re.escape(name)}\s*\(", code) is not None


class Detection:
    lexer: ClassVar[Lexer]  # finds the comments
    signs: ClassVar[re.Pattern[str]]  # matches code that only this language has
    targets: ClassVar[tuple[Target, ...]] = tuple(Target)  # those that it is compiled for
    has_unmarked_entries: ClassVar[bool] = False  # any function can be named as the entry point
    # Languages built on this one, which we do not read. The code is searched with a line break before it, so a
    # pattern can start with that: a search for a literal is many times as fast as one for `^`.
    dialects: ClassVar[Mapping[str, re.Pattern[str]]] = {}
    # Where its dialects only add to it, so that the rest can be checked: matches a line with such an addition.
    dialect_syntax: ClassVar[re.Pattern[str] | None] = None
    # Matches text that may use other files as modules, which no `#include` shows.
    imports: ClassVar[re.Pattern[str] | None] = None

    def is_plausible(self, code: str) -> bool:
        """Whether a file that is named as this language should stay so, whatever signs of another it has."""
        return self.signs.search(code) is not None

    def is_whole(self, code: str, entry: str | None) -> bool:
        """Whether the file is plainly meant to be compiled by itself. `entry` is None if it is named as a header."""
        return False

    def has_holes(self, code: str, defines: Collection[str] = ()) -> bool:
        """Whether a host must fill in values, such as `{size}`, and changes nothing else."""
        return False

    def declarations_for(self, code: str, defines: Mapping[str, str]) -> str:
        """For a language with no macros: what a host would put before the code, to give it these values."""
        return ""

    def stated_stage(self, code: str) -> Stage | None:
        """The stage that a directive names."""
        return None

    def stage_macros(self, code: str) -> Mapping[Stage, str]:
        """For a file that holds several stages: the macro that selects each."""
        return {}

    def used_stage(self, read: Callable[[], Unit], entry: str) -> tuple[Stage, str] | None:
        """The only stage that fits the active code, with a word that shows it."""
        return None

    def virtual_paths(self, path: str, exists: Callable[[str], bool]) -> Mapping[str, str]:
        """The folder that each start of an included name stands for, in the engine's project that holds the file."""
        return {}

    def include_alias(self, path: str, read: Callable[[str], SourceFile | None]) -> str | None:
        """An address such as `uid://abc` by which the file can be included, wherever it lies."""
        return None

    def foreign_project(self, path: str, read: Callable[[str], SourceFile | None]) -> str | None:
        """The name of a language that we do not read, if the engine's project says that its files are in that."""
        return None

    def version_line(self, version: str) -> str:
        """The directive that sets the default version; empty if the language has none."""
        return ""

    def preamble_end(self, text: str) -> int:
        """Where preludes go: after the lines that must come first. This runs on keystrokes, so it reads only those."""
        return 0
