"""The WGSL front end's entry point: checks items in dependency order, then runs the whole-module rules."""

from collections.abc import Callable
from dataclasses import replace

from shader_lsp.languages.wgsl.checking import structs, variables
from shader_lsp.languages.wgsl.checking.assignments import check_assertion
from shader_lsp.languages.wgsl.checking.context import ENABLED, GLOBALS, SKIPPED_NAMES, Context
from shader_lsp.languages.wgsl.checking.expressions import check_value
from shader_lsp.languages.wgsl.checking.functions import check_function
from shader_lsp.languages.wgsl.checking.summary import Summary, function_summaries
from shader_lsp.languages.wgsl.rules import directives
from shader_lsp.languages.wgsl.rules.aliasing import aliasing_problems
from shader_lsp.languages.wgsl.rules.buffers import small_buffer_problems
from shader_lsp.languages.wgsl.rules.pipelines import pipeline_problems
from shader_lsp.languages.wgsl.syntax.frontend import WgslSyntax
from shader_lsp.languages.wgsl.syntax.item_dependencies import ItemDependencies
from shader_lsp.languages.wgsl.syntax.ordering import order_of
from shader_lsp.languages.wgsl.tables import builtins
from shader_lsp.languages.wgsl.tables.compilers import NAGA, compiler_for
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.languages.wgsl.types.printer import PRINTER
from shader_lsp.languages.wgsl.types.traits import RULES
from shader_lsp.languages.wgsl.uniformity.chains import uniformity_problems
from shader_lsp.semantics.checker import CheckedItem, Shared
from shader_lsp.semantics.language import CheckRun, Conventions, Language, Module
from shader_lsp.semantics.model import tree
from shader_lsp.semantics.model.options import Options, Target
from shader_lsp.semantics.model.symbols import Symbol
from shader_lsp.semantics.model.types import ERROR
from shader_lsp.source.environment import Environment
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import SKIPPED, Node
from shader_lsp.syntax.segments import Item
from shader_lsp.syntax.translation_unit import Unit

_CHECKS: dict[str, Callable[[Context, Node], tree.Statement | None]] = {
    "enable": directives.check_enable,
    "requires": directives.check_requires,
    "diagnostic": directives.check_diagnostic,
    "function": check_function,
    "struct": structs.check_struct,
    "alias": structs.check_alias,
    "var": variables.check_var,
    "let": variables.check_let,
    "const": variables.check_const,
    "override": variables.check_override,
    "const_assert": check_assertion,
    SKIPPED: lambda context, node: None,
}


class Wgsl(Language[ItemDependencies]):
    name = "wgsl"
    syntax = WgslSyntax()
    printer = PRINTER
    layout_rules = (RULES,)
    conventions = Conventions(
        zeroes_variables=True,
        masks_shifts=True,
        defines_overflow=True,
        checks_bounds=True,
        min_skips_nan=True,
    )

    def infer(self, unit: Unit[ItemDependencies], options: Options) -> Options:
        return replace(options, target=Target.WEBGPU)

    def check(self, unit: Unit[ItemDependencies], options: Options, run: CheckRun) -> Module:
        order, environment = order_of(unit.items), run.environment
        environment.set_state(GLOBALS, frozenset(order.declarers))
        environment.set_state(SKIPPED_NAMES, frozenset(order.skipped_names))
        for name in order.early:
            environment.set(name, ERROR)
        environment.finish_step()
        items = run.check_all(order.items, _check_item)
        problems = [*order.problems, *directives.late_directives(unit), *program_problems(items, options)]
        return module_of(unit, options, items, problems, environment)

    def documentation(self, symbol: Symbol) -> str:
        return builtins.documentation(symbol)


def _check_item(item: Item[ItemDependencies], environment: Environment[Shared]) -> CheckedItem[list[Summary]]:
    return check_nodes(Context(item, environment, check_value))


def check_nodes(context: Context) -> CheckedItem[list[Summary]]:
    for node in context.item.tree.children:
        if statement := _CHECKS[node.kind](context, node):
            context.result.nodes.append(statement)
    return context.finish()


def program_problems(items: list[CheckedItem[list[Summary]]], options: Options) -> list[Problem]:
    """Those of the rules across functions."""
    summaries, is_naga = function_summaries(items), compiler_for(options) is NAGA
    return [
        *small_buffer_problems(summaries),
        *pipeline_problems(summaries, is_naga=is_naga),
        *(() if is_naga else aliasing_problems(summaries)),
        *uniformity_problems(summaries),
    ]


def module_of(
    unit: Unit[ItemDependencies],
    options: Options,
    items: list[CheckedItem[list[Summary]]],
    problems: list[Problem],
    environment: Environment[Shared],
) -> Module:
    summaries = (each for checked in items for each in checked.summary or ())
    entry_points = [each.entry_point for each in summaries if each.entry_point and each.is_callable]
    named = [each for each in entry_points if each.function.name == options.entry]
    heading = [f"Enabled {name}" for name in words_of("extension") if ENABLED.of(name).read(environment.table)]
    start = next((Span(segment.anchor, 0, 0) for segment, _ in unit.own_placements()), None)
    return Module(items, problems, named or entry_points, heading, preamble=start)


LANGUAGE = Wgsl()
