"""The plan of an analysis, like a compile command: its root file, options, preludes and variant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shader_lsp.dialects.programs import Program
from shader_lsp.dialects.setup import Omitted
from shader_lsp.semantics.model.options import Options
from shader_lsp.workspace.planning.variants import NO_VARIANTS, Variants
from shader_lsp.workspace.settings.model import Settings
from shader_lsp.workspace.settings.projects import SettingsFiles


class Prelude(NamedTuple):
    path: str
    text: str | None = None  # for one that we make
    is_sought: bool = False  # the path is a name, as in an `#include`


class ForeignDialect(NamedTuple):
    """A language that we do not read, and the line that gives it away."""

    name: str
    line: int = 0
    own_syntax: re.Pattern[str] | None = None  # if all else is the base language: matches what it adds


@dataclass(frozen=True, slots=True)
class Plan:
    """Making one reads files and scans the text. Running it on a new version of the text does neither."""

    path: str  # the file in focus
    root: str  # the file that is compiled: the same, or a header's includer
    options: Options
    settings: Settings  # from all sources
    settings_files: SettingsFiles
    preludes: tuple[Prelude, ...] = ()
    variant: str | None = None
    variants: tuple[str, ...] = ()
    variant_set: Variants = field(default=NO_VARIANTS, compare=False)  # what those names stand for
    foreign_dialect: ForeignDialect | None = None
    program: Program | None = None  # if the root is cut from a document
    omitted: Omitted = Omitted.NOTHING
    workspace_folder: str | None = None  # where a new settings file would go
    may_lack_includer: bool = False  # the index was not ready
    reasons: Mapping[str, str] = field(default_factory=dict)  # for people, by what they explain
