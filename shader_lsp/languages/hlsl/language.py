"""HLSL as the rest of the product sees it, and the rules across its items."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from shader_lsp.languages.hlsl import codes as hlsl_codes
from shader_lsp.languages.hlsl.checking.context import NAMESPACES
from shader_lsp.languages.hlsl.checking.items import check_item
from shader_lsp.languages.hlsl.checking.summary import Summary
from shader_lsp.languages.hlsl.declarations.buffers import globals_block
from shader_lsp.languages.hlsl.effects.detection import VULKAN, is_for_fxc
from shader_lsp.languages.hlsl.external_compiler import DXC
from shader_lsp.languages.hlsl.layout import packing
from shader_lsp.languages.hlsl.rules.availability import defined_key
from shader_lsp.languages.hlsl.rules.entry_detection import found_entry_points
from shader_lsp.languages.hlsl.rules.entry_points import patch_overload
from shader_lsp.languages.hlsl.rules.named_entries import named_entry_points
from shader_lsp.languages.hlsl.syntax.effects import READS_EFFECTS
from shader_lsp.languages.hlsl.syntax.frontend import HlslSyntax
from shader_lsp.languages.hlsl.syntax.pragmas import ItemState
from shader_lsp.languages.hlsl.tables import builtins
from shader_lsp.languages.hlsl.types.printer import PRINTER
from shader_lsp.languages.hlsl.validation.shader import validate
from shader_lsp.languages.hlsl.version import TARGET_IS_GUESSED, predefined_macros, version_of
from shader_lsp.semantics.call_graph import bodiless_calls, call_graph, recursion_problems
from shader_lsp.semantics.checker import CheckedItem
from shader_lsp.semantics.language import CheckRun, Conventions, Language, Module
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.model.symbols import Function, Symbol
from shader_lsp.semantics.model.types import is_error
from shader_lsp.semantics.stretches import Items, gathered, summaries_of
from shader_lsp.source import codes
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.preprocessing.preprocessor import LACKS_CONTEXT
from shader_lsp.syntax.translation_unit import Unit


class Hlsl(Language[ItemState]):
    name = "hlsl"
    syntax = HlslSyntax()
    printer = PRINTER
    external_compiler = DXC
    layout_rules = packing.RULES
    conventions = Conventions(
        masks_shifts=True,
        passes_matrices_by_row=True,
        infers_image_formats=True,
        assigns_right_first=True,
        min_skips_nan=True,
    )

    def predefined_macros(self, options: Options) -> Mapping[str, str]:
        return predefined_macros(options)

    def syntax_state(self, options: Options) -> Mapping[str, object]:
        compiler = version_of(options).compiler
        return {key.name: True for key in (READS_EFFECTS, *compiler.syntax)} if compiler else {}

    def infer(self, unit: Unit[ItemState], options: Options) -> Options:
        if not options.switch("hlsl_version") and is_for_fxc(unit.hints, options, unit.root.path):
            options = replace(options, switches=(*options.switches, ("hlsl_version", "fxc")))
        if version_of(options).compiler:
            return replace(options, target=Target.D3D)
        if options.target in (Target.D3D, Target.VULKAN):
            return options
        target = Target.VULKAN if VULKAN in unit.hints else Target.D3D
        return replace(options, target=target, switches=(*options.switches, (TARGET_IS_GUESSED, True)))

    def may_need_bodies(self, given: Options, inferred: Options) -> bool:
        return inferred.switch("hlsl_version") != given.switch("hlsl_version")  # a wave operation would rule out FXC

    def check(self, unit: Unit[ItemState], options: Options, run: CheckRun) -> Module:
        checked = run.check_all(unit.items, check_item)
        module = Module(checked)
        summaries = summaries_of(checked)
        state = run.environment.table
        module.entry_points = [entry for summary in summaries for entry in summary.entry_points]
        effects = (entry for summary in summaries for entry in summary.compiled)
        named = named_entry_points(unit.final_state, state, summaries)
        if compiled := {each.function.key: each for each in (*named, *effects)}:
            module.entry_points = list(compiled.values())
            faults = (each for summary in summaries for each in summary.interface_problems)
            module.problems += {(each.span, each.message): each for each in faults}.values()
        if options.entry:
            module.entry_points = [entry for entry in module.entry_points if entry.function.name == options.entry]
        for entry_point, _, problems in () if compiled else found_entry_points(unit, options, module, summaries):
            module.entry_points.append(entry_point)
            if not LACKS_CONTEXT.read(unit.final_state):  # or what is missing may call it
                module.problems += problems
        functions = [entry.function for entry in module.entry_points]
        if patch_names := [each for summary in summaries for each in summary.patch_names if each[0] in functions]:
            _find_patch_functions(module, patch_names, state, is_whole=not LACKS_CONTEXT.read(unit.final_state))
        if uniforms := tuple(uniform for summary in summaries for uniform in summary.uniforms):
            module.blocks.append(globals_block(uniforms, version_of(options)))
        if opened := NAMESPACES.read(state):
            module.problems += [Problem(codes.UNBALANCED_BRACE, "this '{' is never closed", span) for _, span in opened]
        if not (run.lacks_bodies or LACKS_CONTEXT.read(unit.final_state)):
            module.problems += _missing_entry(unit, options, module)
            module.problems += _call_problems(module, summaries, state, options)
        if compiler := version_of(options).compiler:
            passes = [each for summary in summaries for each in summary.passes]
            module.pipelines = [each.entry_points for each in passes if each.entry_points] if passes else None
            module.problems += compiler.problems_across(module, passes)
        elif not run.lacks_bodies and (module.entry_points or any(each.exports for each in summaries)):
            module.problems += validate(unit, options, module, summaries)
        return module

    def documentation(self, symbol: Symbol) -> str:
        return builtins.documentation(symbol)


def _missing_entry(unit: Unit[ItemState], options: Options, module: Module) -> Iterator[Problem]:
    is_missing = options.entry not in (None, "main") and not module.entry_points
    if is_missing and unit.placements and not any(item.is_broken for item in unit.items):
        message = f"there is no function '{options.entry}' to be the entry point"
        yield Problem(codes.INVALID_ENTRY_POINT, message, Span(unit.placements[0][0].anchor, 0, 0))


def _find_patch_functions(
    module: Module, names: list[tuple[Function, str, Span]], state: Mapping[str, object], *, is_whole: bool
) -> None:
    """For those that follow their entry points."""
    for function, name, span in names:
        if isinstance(found := state.get(name), tuple):
            entries = module.entry_points
            entries[:] = [
                replace(each, patch_function=patch_overload(found)) if each.function == function else each
                for each in entries
            ]
        elif is_whole and _is_all_read(module):
            module.problems.append(Problem(codes.INVALID_ENTRY_POINT, f"there is no function '{name}'", span))


def _call_problems(
    module: Module, summaries: list[Summary], state: Mapping[str, object], options: Options
) -> Iterator[Problem]:
    """Both errors need a call of a function whose body has not ended. DXC minds them only where they can run."""
    early = {callee.key: callee for summary in summaries for callee in summary.early_calls}
    roots = [each for entry in module.entry_points for each in (entry.function, entry.patch_function) if each]
    roots += [function for summary in summaries for function in summary.exports]
    if not early or not roots:
        return
    graph = call_graph(module.items)
    yield from recursion_problems(graph, roots)
    undefined = {
        key for key, callee in early.items() if not _is_defined(callee, state) and not any(map(is_error, callee.key[1]))
    }
    is_effect = any(summary.compiled for summary in summaries)
    if undefined and (options.stage or is_effect) and _is_all_read(module):
        # With no entry point named, this may be a library, which leaves the body to the linker.
        may_link = options.entry is None and options.target is Target.D3D and not is_effect
        code = hlsl_codes.UNSUPPORTED_USE if may_link else codes.UNDEFINED_FUNCTION
        yield from bodiless_calls(graph, roots, undefined, code)


def _is_all_read(module: Module) -> bool:
    """Whether no syntax error or limit may have cost it a function."""
    return not gathered(module.items, _not_read)


def _not_read(items: Items) -> Iterator[CheckedItem]:
    for checked in items:
        if checked.item.is_broken or any(problem.code is codes.LIMIT_EXCEEDED for problem in checked.problems):
            yield checked


def _is_defined(function: Function, state: Mapping[str, object]) -> bool:
    defined = defined_key(function).read(state) or ()
    return any(other.key == function.key for other, _ in defined)


LANGUAGE = Hlsl()
