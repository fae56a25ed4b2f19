"""The GLSL front end: implements `Language`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from shader_lsp.languages.glsl.checking.context import MODES, Context
from shader_lsp.languages.glsl.checking.functions import DEFINED
from shader_lsp.languages.glsl.checking.lvalues import report_reads
from shader_lsp.languages.glsl.checking.statements import check_statement
from shader_lsp.languages.glsl.checking.summary import EMPTY, Summary
from shader_lsp.languages.glsl.external_compiler import GLSLANG
from shader_lsp.languages.glsl.rules import whole_shader
from shader_lsp.languages.glsl.syntax import directives
from shader_lsp.languages.glsl.syntax.frontend import GlslSyntax
from shader_lsp.languages.glsl.tables import builtins
from shader_lsp.languages.glsl.target_detection import VULKAN
from shader_lsp.languages.glsl.types.implicit_sizes import sized_blocks
from shader_lsp.languages.glsl.types.printer import PRINTER
from shader_lsp.languages.glsl.version import TARGET_IS_GUESSED, LanguageVersion
from shader_lsp.semantics.checker import CheckedItem, Shared
from shader_lsp.semantics.language import CheckRun, EntryPoint, Language, Module
from shader_lsp.semantics.layout import SCALAR, STD140, STD430
from shader_lsp.semantics.model.options import Options, Stage, Target
from shader_lsp.semantics.model.symbols import Function, Role, Symbol
from shader_lsp.source.environment import Environment
from shader_lsp.source.spans import Span
from shader_lsp.syntax.segments import Item
from shader_lsp.syntax.translation_unit import Unit

_VULKAN_STAGES = frozenset(stage for stage in Stage if stage.value.startswith("r"))


class Glsl(Language[LanguageVersion]):
    name = "glsl"
    syntax = GlslSyntax()
    printer = PRINTER
    external_compiler = GLSLANG
    layout_rules = (STD140, STD430, SCALAR)

    def predefined_macros(self, options: Options) -> Mapping[str, str]:
        return directives.initial_macros(options)

    def infer(self, unit: Unit[LanguageVersion], options: Options) -> Options:
        if options.target in (Target.OPENGL, Target.VULKAN):
            return options
        if VULKAN in unit.hints or options.stage in _VULKAN_STAGES:
            return replace(options, target=Target.VULKAN)
        return replace(options, target=Target.OPENGL, switches=(*options.switches, (TARGET_IS_GUESSED, True)))

    def check(self, unit: Unit[LanguageVersion], options: Options, run: CheckRun) -> Module:
        items = run.check_all(unit.items, _check_item)
        state = run.environment.table
        defined = DEFINED.of(options.entry or "main").read(state) or ()
        modes = dict(MODES.read(state) or {})
        if directives.INVARIANT_ALL.read(unit.final_state):
            modes["invariant_all"] = None
        entry_points = [EntryPoint(function, options.stage, modes) for function in defined[:1]]
        version = directives.final_version(unit.final_state)
        heading = [f"Shader version: {version.number}"] if version.is_declared else []
        heading += [f"Requested {name}" for name in sorted(version.extensions)]
        problems = list(whole_shader.problems(unit, items, state, options))
        return Module(items, problems, entry_points, heading, sized_blocks(items, state), preamble=_preamble(unit))

    def documentation(self, symbol: Symbol) -> str:
        return builtins.documentation(symbol)


def _check_item(item: Item[LanguageVersion], environment: Environment[Shared]) -> CheckedItem[Summary]:
    context = Context(item, environment)
    for node in item.tree.children:
        context.result.nodes += check_statement(context, node)
    report_reads(context)
    checked = context.finish()
    for reference in checked.function_declarations:
        if reference.role is Role.PROTOTYPE and isinstance(reference.symbol, Function):
            context.summary.early_functions.append(reference.symbol)
    for caller, callee, _ in checked.calls:
        if caller and caller.key == callee.key:
            context.summary.early_functions.append(callee)
    summary = context.noted
    if summary and item.is_broken:  # what recovery guessed at must not collide with anything
        summary.locations, summary.byte_ranges, summary.redeclarations, summary.push_constants = [], [], [], []
    checked.summary = None if summary is None or summary == EMPTY else summary
    return checked


def _preamble(unit: Unit[LanguageVersion]) -> Span | None:
    """After the file's `#version` line, or else at its very start."""
    own = (segment for segment, _ in unit.own_placements())
    if (first := next(own, None)) is None:
        return None
    segment = next((each for each in chain([first], own) if not each.is_comments), first)
    is_version = any(line[1].text == "version" for line in segment.kept_directives)
    return Span(segment.anchor, segment.length, segment.length) if is_version else Span(first.anchor, 0, 0)


LANGUAGE = Glsl()
