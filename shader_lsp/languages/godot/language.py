"""The Godot front end: implements `Language`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from shader_lsp.languages.godot.checking.context import IS_LONE_INCLUDE, Context, Summary
from shader_lsp.languages.godot.checking.statements import check_statements
from shader_lsp.languages.godot.codes import INVALID_SHADER_TYPE
from shader_lsp.languages.godot.rules.varyings import interpolated_integers
from shader_lsp.languages.godot.syntax.frontend import SHADER_TYPE, GodotSyntax, Place
from shader_lsp.languages.godot.tables import builtins
from shader_lsp.languages.godot.tables.words import PROCESSORS
from shader_lsp.languages.godot.types.printer import PRINTER
from shader_lsp.semantics.checker import CheckedItem, Shared
from shader_lsp.semantics.language import CheckRun, EntryPoint, Language, Module
from shader_lsp.semantics.layout import STD140
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.model.symbols import Symbol
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.segments import Item
from shader_lsp.syntax.translation_unit import Unit

_RENDERERS = {"RENDERER_COMPATIBILITY": "0", "RENDERER_MOBILE": "1", "RENDERER_FORWARD_PLUS": "2"}


class Godot(Language[Place]):
    name = "godot"
    syntax = GodotSyntax()
    printer = PRINTER
    layout_rules = (STD140,)
    why_not_compiled = "a Godot shader has no IR or SPIR-V by itself: Godot wraps it in code of its own"

    def predefined_macros(self, options: Options) -> Mapping[str, str]:
        return {**_RENDERERS, "CURRENT_RENDERER": _RENDERERS["RENDERER_FORWARD_PLUS"]}

    def infer(self, unit: Unit[Place], options: Options) -> Options:
        is_alone = unit.root.path.lower().endswith(".gdshaderinc") and not options.switch(IS_LONE_INCLUDE)
        switches = (*options.switches, (IS_LONE_INCLUDE, True)) if is_alone else options.switches
        return replace(options, target=Target.VULKAN, switches=switches)

    def check(self, unit: Unit[Place], options: Options, run: CheckRun) -> Module:
        items = run.check_all(unit.items, _check_item)
        state, shader_type = run.environment.table, SHADER_TYPE.read(unit.final_state)
        entry_points = [
            EntryPoint(found[0], stage)
            for name, stage in PROCESSORS.get(shader_type or "", {}).items()
            if isinstance(found := state.get(name), tuple)
        ]
        problems = [
            *(() if options.switch(IS_LONE_INCLUDE) else _missing_type(unit)),
            *interpolated_integers(items, state),
        ]
        heading = [f"Shader type: {shader_type}"] if shader_type else []
        return Module(items, problems, entry_points, heading, preamble=_preamble(unit))

    def documentation(self, symbol: Symbol) -> str:
        return builtins.documentation(symbol)


def _check_item(item: Item[Place], environment: Environment[Shared]) -> CheckedItem[Summary]:
    context = Context(item, environment)
    context.result.nodes += check_statements(context, item.tree.children)
    return context.finish()


def _missing_type(unit: Unit[Place]) -> Iterator[Problem]:
    for item in unit.items[:1]:
        if not item.is_broken and item.tokens[0].kind != "shader_type":
            message = "a shader must start with its type, such as 'shader_type spatial;'"
            yield Problem(INVALID_SHADER_TYPE, message, Span(item.anchor, item.tokens[0].start, item.tokens[0].end))


def _preamble(unit: Unit[Place]) -> Span | None:
    """After the line with `shader_type`, unless a function stands on that too."""
    segment = next((segment for segment, _, _ in unit.placements if segment.items), None)
    if segment and segment.items[0].state.shader_type and not any(item.state.function for item in segment.items):
        return Span(segment.anchor, segment.length, segment.length)
    return None


LANGUAGE = Godot()
