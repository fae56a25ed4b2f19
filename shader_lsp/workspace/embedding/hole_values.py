"""The values that the settings give to the holes of WGSL, which has no macros."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from shader_lsp.workspace.settings.model import Settings

_NUMBER = re.compile(r"-?\d[\w.]*|true|false")


@dataclass(frozen=True, slots=True)
class HoleValues:
    fixed: tuple[tuple[str, str], ...] = ()
    varying: tuple[str, ...] = ()  # numbers that each variant gives anew, so they are written as constants

    @staticmethod
    def of(settings: Settings) -> HoleValues:
        by_variant: dict[str, list[str | None]] = defaultdict(list)
        for variant in (settings.variants or {}).values():
            for name, value in variant.settings.defines.items():
                by_variant[name].append(value)
        for name, values in by_variant.items():
            values += [settings.defines.get(name)] * (len(values) < len(settings.variants or ()))
        choices = {**by_variant, **settings.all_axes()}
        return HoleValues(
            tuple((name, value) for name, value in settings.defines.items() if name not in choices),
            tuple(name for name, values in choices.items() if all(_NUMBER.fullmatch(each or "") for each in values)),
        )
