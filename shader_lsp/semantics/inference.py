"""What a language can tell of a file's context from its text, so that the context need not be configured.

`code` is the text with its comments blanked out. None of this runs on a keystroke.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from shader_lsp.semantics.options import Stage
from shader_lsp.source.text import SourceFile
from shader_lsp.syntax.unit import Unit


@dataclass(frozen=True, slots=True)
class Host:
    """A program that puts declarations of its own before a shader."""

    prelude: SourceFile
    version: str | None = None
    stage: Stage | None = None
    severities: Mapping[str, str] = field(default_factory=dict)


class Inference:
    signs: ClassVar[re.Pattern[str]]  # matches code that only this language has
    dialects: ClassVar[Mapping[str, re.Pattern[str]]] = {}  # languages built on this one, which we do not read

    def is_whole(self, code: str, entry: str) -> bool:
        """Whether the file is plainly meant to be compiled by itself, even if another includes it."""
        return False

    def stated_stage(self, code: str) -> Stage | None:
        """The stage that a directive names."""
        return None

    def stage_macros(self, code: str) -> Mapping[Stage, str]:
        """For a file that holds several stages: the macro that selects each."""
        return {}

    def used_stage(self, unit: Unit) -> tuple[Stage, str] | None:
        """The only stage that fits the active code, with a word that shows it."""
        return None

    def recognised_host(self, code: str) -> tuple[str, str] | None:
        """The name of the host that the code is written for, with a word that shows it."""
        return None

    def host(self, name: str, code: str, stage: Stage | None) -> Host | None:
        return None

    def version_line(self, version: str) -> str:
        """The directive that sets the default version; empty if the language has none."""
        return ""

    def preamble_end(self, text: str) -> int:
        """Where preludes go: after the lines that must come first. This runs on keystrokes, so it reads only those."""
        return 0
