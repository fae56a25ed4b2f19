"""What a user can set. One field serves the command line, the editor, shader-lsp.toml and its schema."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args

from shader_lsp import dialects
from shader_lsp.semantics.model.options import Stage, Target
from shader_lsp.source.phrases import listed
from shader_lsp.workspace.files.paths import absolute_path, normal_path

HOSTS = ("shadertoy", "three.js")  # the preludes that we ship
NO_INCLUDER = "none"
_MACRO_HEAD = r"[A-Za-z_]\w*(?:\([\w\s,.]*\))?"
DEFINE_OPTION = re.compile(rf"({_MACRO_HEAD})(?:=(.*))?", re.DOTALL)  # what follows `-D`

Level = Literal["error", "warning", "information", "hint", "off"]
SpirvVersion = Literal["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"]
SPIRV_VERSIONS = get_args(SpirvVersion)


def _about(text: str, **more: object) -> dict[str, object]:
    """`switch`: it reaches the language through `Options.switch`. `local`: shader-lsp.toml cannot hold it.

    `pattern` is what a string, each string of a list or each key of a table must match, and `like` says that in words.
    """
    return {"about": text, **more}


_STAGE = _about("The shader stage.")
_TARGET = _about("The API whose rules apply.")
_ENTRY = _about("The name of the entry point.")
_DEFINES = _about("Macros, with their values.", pattern=_MACRO_HEAD, like="the name of a macro")
_MACRO_NAME = {"pattern": r"[A-Za-z_]\w*", "like": "the name of a macro"}
_AXES = _about("Macros, each with the values that it is checked with.", **_MACRO_NAME)
_FLAGS = _about("Macros that are each checked undefined and defined.", **_MACRO_NAME)
_UNDEFINES = _about("Macros that stay undefined, whatever weaker settings say.", **_MACRO_NAME)
_VERSION = _about(
    "The GLSL version of files that have no #version line.",
    pattern=r"1[0-4]0|(150|330|4[0-6]0)( core| compatibility)?|3[0-2]0 es",
    like="a GLSL version, such as '330 core' or '300 es'",
)
DIALECTS = (*dialects.NAMES, "none")
_DIALECT = _about(
    "The dialect, in place of the one that is detected; none turns detection off.",
    pattern="|".join(DIALECTS),
    like=listed(f"'{each}'" for each in DIALECTS),
)
_MODEL = _about("The HLSL shader model.", switch=True, pattern=r"\d[._]\d+", like="a shader model, such as '6.6'")


@dataclass(frozen=True, slots=True)
class Variant:
    defines: Mapping[str, str] = field(default_factory=dict, metadata=_DEFINES)
    stage: Stage | None = field(default=None, metadata=_STAGE)
    target: Target | None = field(default=None, metadata=_TARGET)
    entry: str | None = field(default=None, metadata=_ENTRY)

    @property
    def settings(self) -> Settings:
        return Settings(defines=self.defines, stage=self.stage, target=self.target, entry=self.entry)


@dataclass(frozen=True, slots=True)
class Settings:
    """None means "not set"."""

    language: Literal["glsl", "hlsl", "wgsl", "godot"] | None = field(
        default=None, metadata=_about("The shading language.")
    )
    dialect: str | None = field(default=None, metadata=_DIALECT)
    stage: Stage | None = field(default=None, metadata=_STAGE)
    target: Target | None = field(default=None, metadata=_TARGET)
    entry: str | None = field(default=None, metadata=_ENTRY)
    include_dirs: tuple[str, ...] = field(default=(), metadata=_about("Folders in which to look for included files."))
    virtual_paths: Mapping[str, str] = field(
        default_factory=dict, metadata=_about("The folder that each start of an included name stands for.")
    )
    defines: Mapping[str, str] = field(default_factory=dict, metadata=_DEFINES)
    undefines: tuple[str, ...] = field(default=(), metadata=_UNDEFINES)
    axes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, metadata=_AXES)
    flags: tuple[str, ...] = field(default=(), metadata=_FLAGS)
    default_version: str | None = field(default=None, metadata=_VERSION)
    preludes: tuple[str, ...] | None = field(
        default=None, metadata=_about("Files that the host puts before the shader, or 'shadertoy' or 'three.js'.")
    )
    severities: Mapping[str, Level] = field(default_factory=dict, metadata=_about("Severities, by diagnostic code."))
    variants: Mapping[str, Variant] | None = field(
        default=None, metadata=_about("Named sets of defines. The command line checks all of them.")
    )
    variant: str | None = field(default=None, metadata=_about("The variant that is active in the editor."))
    program: str | None = field(
        default=None, metadata=_about("The program that is meant, in a file that holds several.", local=True)
    )
    includer: str | None = field(default=None, metadata=_about("The file that a header is checked in.", local=True))
    hlsl_version: Literal[2018, 2021, "fxc"] | None = field(
        default=None,
        metadata=_about("The version of HLSL; 'fxc' is the language as FXC takes it, Direct3D 9's too.", switch=True),
    )
    enable_16bit_types: bool | None = field(
        default=None, metadata=_about("Whether HLSL's half and min16 types are 16 bits wide.", switch=True)
    )
    shader_model: str | None = field(default=None, metadata=_MODEL)
    matrix_order: Literal["column", "row"] | None = field(
        default=None, metadata=_about("The order of HLSL matrices that do not state one.", switch=True)
    )
    vulkan_layout: Literal["relaxed", "dx", "gl", "scalar"] | None = field(
        default=None, metadata=_about("The layout of HLSL buffers under Vulkan.", switch=True)
    )
    spirv_version: SpirvVersion | None = field(
        default=None, metadata=_about("The version of the SPIR-V that is shown and written.", switch=True)
    )
    wgsl_compiler: Literal["tint", "naga"] | None = field(
        default=None,
        metadata=_about(
            "The compiler whose WGSL is accepted; by default naga's in a project that depends on wgpu or Bevy.",
            switch=True,
        ),
    )
    embedded: bool | None = field(
        default=None,
        metadata=_about("Whether shaders are sought in the strings of host code, such as JavaScript. On by default."),
    )
    braces: Literal["keep", "same-line", "next-line"] | None = field(
        default=None, metadata=_about("Where the formatter puts the brace that opens a block.")
    )
    check_on_save: bool | None = field(
        default=None, metadata=_about("After a save, check the closed shaders that read the file.", local=True)
    )
    inlay_offsets: bool | None = field(default=None, metadata=_about("Inlay hints for offsets.", local=True))
    inlay_types: bool | None = field(default=None, metadata=_about("Inlay hints for inferred types.", local=True))
    inlay_parameters: bool | None = field(default=None, metadata=_about("Inlay hints for parameters.", local=True))

    def overridden_by(self, other: Settings) -> Settings:
        """Include folders, virtual paths, macros and severities add up; for the rest, `other` wins where it is set."""
        given = {each.name: value for each in fields(self) if (value := getattr(other, each.name)) is not None}
        given["include_dirs"] = (*other.include_dirs, *self.include_dirs)
        # What `other` says of a macro replaces what this says of it, in whichever setting.
        said = {*other.defines, *other.undefines, *other.axes, *other.flags}
        for name in ("undefines", "flags"):
            given[name] = (*(each for each in getattr(self, name) if each not in said), *given[name])
        given["axes"] = {**{name: each for name, each in self.axes.items() if name not in said}, **other.axes}
        given["defines"] = {
            name: value
            for name, value in {**self.defines, **other.defines}.items()
            if name.partition("(")[0] not in other.undefines
        }
        for name in ("virtual_paths", "severities"):
            given[name] = {**getattr(self, name), **given[name]}
        return replace(self, **given)

    def based_at(self, folder: str, expand: Callable[[str], str] = str) -> Settings:
        """With every path made absolute. Files go by their identity; folders stay as spelt, for `..` and messages."""

        def absolute(path: str) -> str:
            return absolute_path(Path(folder, os.path.expanduser(expand(path).replace("\\", "/"))))  # noqa: PTH111 - never raises

        def file(path: str) -> str:
            return normal_path(absolute(path))

        return replace(
            self,
            include_dirs=tuple(map(absolute, self.include_dirs)),
            virtual_paths={start: absolute(path) for start, path in self.virtual_paths.items()},
            preludes=self.preludes and tuple(each if each in HOSTS else file(each) for each in self.preludes),
            includer=file(self.includer) if self.includer and self.includer != NO_INCLUDER else self.includer,
        )

    def all_axes(self) -> dict[str, tuple[str | None, ...]]:
        """The values of each macro that varies. None is undefined."""
        axes = {name: tuple(dict.fromkeys(values)) for name, values in self.axes.items()}
        return {**axes, **{name: (None, *axes.get(name, ("1",))) for name in self.flags}}

    def name_part(self, macro: str, value: str | None) -> str:
        """What stands for a macro's value in the name of a variant."""
        if value is None or (macro in self.flags and macro not in self.axes):
            return f"no-{macro}" if value is None else macro
        return f"{macro}={value.replace('+', '%2B')}"

    def missing_folders(self) -> list[str]:
        folders = dict.fromkeys((*self.include_dirs, *self.virtual_paths.values()))
        return [each for each in folders if not os.path.isdir(each)]  # noqa: PTH112 - never raises

    def switches(self) -> tuple[tuple[str, Any], ...]:
        names = (each.name for each in fields(self) if "switch" in each.metadata)
        return tuple((name, value) for name in names if (value := getattr(self, name)) is not None)


def editor_key(name: str) -> str:
    """`include_dirs` is `includeDirs` in an editor's settings."""
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)
