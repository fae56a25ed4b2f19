"""What a user can set, from the command line or the editor."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Literal

from shader_lsp.semantics.options import Stage, Target

_SWITCH = {"switch": True}  # reaches the language through `Options.switch`


@dataclass(frozen=True, slots=True)
class Settings:
    """None means "not set"."""

    language: Literal["glsl", "hlsl", "wgsl"] | None = None
    stage: Stage | None = None
    target: Target | None = None
    entry: str | None = None
    include_dirs: tuple[str, ...] = ()
    defines: Mapping[str, str] = field(default_factory=dict)
    hlsl_version: Literal[2018, 2021] | None = field(default=None, metadata=_SWITCH)
    enable_16bit_types: bool | None = field(default=None, metadata=_SWITCH)
    shader_model: str | None = field(default=None, metadata=_SWITCH)
    matrix_order: Literal["column", "row"] | None = field(default=None, metadata=_SWITCH)
    vulkan_layout: Literal["relaxed", "dx", "gl", "scalar"] | None = field(default=None, metadata=_SWITCH)

    def overridden_by(self, other: Settings) -> Settings:
        """Include folders and defines add up; for the rest, `other` wins where it is set."""
        given = {each.name: value for each in fields(self) if (value := getattr(other, each.name)) is not None}
        given["include_dirs"] = (*other.include_dirs, *self.include_dirs)
        given["defines"] = {**self.defines, **other.defines}
        return replace(self, **given)

    def switches(self) -> tuple[tuple[str, str | int | bool], ...]:
        names = (each.name for each in fields(self) if "switch" in each.metadata)
        return tuple((name, value) for name in names if (value := getattr(self, name)) is not None)


def editor_key(name: str) -> str:
    """`include_dirs` is `includeDirs` in an editor's settings."""
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)
