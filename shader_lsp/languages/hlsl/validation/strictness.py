"""How sure we can be that DXC's validator sees a shader: a guessed target or entry point gives only warnings."""

from typing import NamedTuple

from shader_lsp.languages.hlsl.checking.context import Context
from shader_lsp.languages.hlsl.codes import UNSUPPORTED_USE
from shader_lsp.languages.hlsl.version import LanguageVersion
from shader_lsp.semantics.model.options import Options
from shader_lsp.source.problems import Code, Problem
from shader_lsp.source.spans import Extent, Span


class Strictness(NamedTuple):
    version: LanguageVersion
    is_chosen: bool  # DXC never validates a function that a library does not mark

    def code(self, on_d3d: Code, on_vulkan: Code | None = None, *, is_sure: bool = True) -> Code | None:
        """For a fault that each target answers so; None if it is not to be reported."""
        found = on_vulkan if self.version.is_vulkan else on_d3d
        is_settled = self.version.is_target_known or on_d3d is on_vulkan
        return found if found is None or (is_sure and is_settled and self.is_chosen) else UNSUPPORTED_USE


class Judge:
    """Reports what is wrong in the heading of an entry point."""

    def __init__(self, context: Context, is_chosen: bool) -> None:
        self.context, self._strictness = context, Strictness(context.version, is_chosen)

    def refuse(self, code: Code, where: Extent, message: str, *, on_vulkan: bool = False) -> None:
        """With `on_vulkan` both targets refuse it, and it is an error in whatever reads as an entry point."""
        if found := code if on_vulkan else self._strictness.code(code):
            span = where if isinstance(where, Span) else self.context.span(where)
            self.context.problems.append(Problem(found, message, span))


def is_chosen(options: Options, name: str, *, is_marked: bool) -> bool:
    return is_marked or options.entry is not None or (options.stage is not None and name == "main")
