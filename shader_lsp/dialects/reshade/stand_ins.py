"""Declarations for the two headers that ReShade installs, which most collections of effects do not carry."""

from functools import cache
from itertools import product
from pathlib import Path

from shader_lsp.source.text import SourceFile

_WIDGETS = ("input", "slider", "drag", "combo", "radio", "list", "color")
_TYPES = ("ANY", *(f"{scalar}{count}" for scalar in ("BOOL", "INT", "FLOAT") for count in range(1, 5)))
_VERSIONS = """\
#pragma once
#define RESHADE_VERSION(major, minor, build) ((major) * 10000 + (minor) * 100 + (build))
#define SUPPORTED_VERSION(major, minor, build) (RESHADE_VERSION(major, minor, build) <= __RESHADE__)
"""


def named(name: str) -> SourceFile | None:
    make = {"reshade.fxh": _main_header, "reshadeui.fxh": _widget_header}.get(name.lower())
    return make() if make else None


@cache
def _main_header() -> SourceFile:
    return SourceFile("<ReShade.fxh>", Path(__file__).with_name("header.hlsl").read_text("utf-8"))


@cache
def _widget_header() -> SourceFile:
    pairs = product(_WIDGETS, _TYPES)
    lines = (f'#define __UNIFORM_{widget.upper()}_{type_} ui_type = "{widget}";\n' for widget, type_ in pairs)
    return SourceFile("<ReShadeUI.fxh>", _VERSIONS + "".join(lines))
