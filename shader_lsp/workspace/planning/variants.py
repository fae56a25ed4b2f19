"""A file's variants: each one from the settings, combined with each stage that its macros select."""

from collections.abc import Mapping
from dataclasses import replace

from shader_lsp.semantics.model.options import Stage
from shader_lsp.workspace.settings.model import Settings, Variant


def variants_of(settings: Settings, stage: Stage | None, stage_macros: Mapping[Stage, str]) -> dict[str, Variant]:
    """`stage` is the one that the file is known to be. A file with no variants has one, whose name is empty."""
    result = {}
    for name, variant in (settings.variants or {"": Variant()}).items():
        defined = {**settings.defines, **variant.defines}
        selected = next((each for each, macro in stage_macros.items() if macro in defined), None)
        known = variant.stage or stage or selected
        if known or not stage_macros:
            macro = stage_macros.get(known) if known and not selected else None
            result[name] = _with(variant, variant.stage or (None if stage else selected), macro)
        else:
            for each, macro in stage_macros.items():
                result[f"{name}+{each}" if name else each.value] = _with(variant, each, macro)
    return result


def with_option(settings: Settings, wanted: str | None) -> Settings:
    """A dialect's options are too many to check them all, so `NAME=VALUE` is a variant only once it is picked."""
    name, _, value = (wanted or "").partition("=")
    if not (wanted and name.isidentifier() and value):
        return settings
    return replace(settings, variants={wanted: Variant({name: value}), **(settings.variants or {})})


def _with(variant: Variant, stage: Stage | None, macro: str | None) -> Variant:
    return Variant({**variant.defines, macro: "1"} if macro else variant.defines, stage, variant.target, variant.entry)


def variants_named(names: tuple[str, ...], wanted: str | None) -> list[str]:
    """`low` names `low+vert` and `low+frag` too."""
    return [name for name in names if wanted in (name, name.rpartition("+")[0])]


def without_stage(name: str | None) -> str:
    """`low` for `low+vert`, and nothing for `vert`."""
    first, _, last = (name or "").rpartition("+")
    return first if last in tuple(Stage) else name or ""
