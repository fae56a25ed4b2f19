"""`enable`, `requires` and `diagnostic`."""

from collections.abc import Iterator

from shader_lsp.languages.wgsl import codes as wgsl_codes
from shader_lsp.languages.wgsl.checking.context import ENABLED, HAS_UNKNOWN_EXTENSION, SEVERITY, Context
from shader_lsp.languages.wgsl.syntax.item_dependencies import DIRECTIVES, IMPORT, ItemDependencies
from shader_lsp.languages.wgsl.tables.words import words_of
from shader_lsp.source import codes
from shader_lsp.source.phrases import closest
from shader_lsp.source.problems import Problem
from shader_lsp.source.spans import Span
from shader_lsp.syntax.nodes import NAME, SKIPPED, Node
from shader_lsp.syntax.translation_unit import Inclusion, Unit

_IMPLIED = {"subgroup_size_control": "subgroups"}
UNREACHABLE_RULE = "chromium.unreachable_code"


def late_directives(unit: Unit[ItemDependencies]) -> Iterator[Problem]:
    """Each file is judged alone, as it is not known how the application joins a prelude to it."""
    declaring: Inclusion | None = None
    for segment, inclusion, _ in unit.placements:
        for item in segment.items:
            kind = item.state.kind
            if kind in DIRECTIVES and declaring is inclusion:
                place = Span(segment.anchor, item.tokens[0].start, item.tokens[0].end)
                yield Problem(codes.INVALID_DIRECTIVE, f"'{kind}' must come before all declarations", place)
            elif kind not in (*DIRECTIVES, SKIPPED, IMPORT):
                declaring = inclusion


def check_enable(context: Context, node: Node) -> None:
    for name in node.children:
        if context.is_naga and name.text.startswith("wgpu_") and name.text not in words_of("extension", True):
            message = f"shader-lsp does not know '{name.text}', so it passes over names and attributes that it lacks"
            context.report(codes.NOT_CHECKED, name, message)
            context.environment.set_state(HAS_UNKNOWN_EXTENSION, True)
            continue
        # After a typo, enable what was probably meant: one error should not flag every use.
        if extension := context.word(name, "extension") or closest(name.text, words_of("extension")):
            context.environment.set_state(ENABLED.of(extension), True)
            context.environment.set_state(ENABLED.of(_IMPLIED.get(extension, extension)), True)


def check_requires(context: Context, node: Node) -> None:
    for name in node.children:
        context.word(name, "language feature")


def check_diagnostic(context: Context, node: Node) -> None:
    arguments = node.arguments
    if len(arguments.children) != 2:
        context.report(codes.INVALID_DIRECTIVE, node, "'diagnostic' takes a severity and a rule")
    elif read := read_filter(context, arguments):
        rule, severity = read
        if (earlier := context.environment.state(SEVERITY.of(rule))) not in (None, severity):
            context.report(codes.INVALID_DIRECTIVE, node, f"the severity of '{rule}' is already '{earlier}'")
        else:
            context.environment.set_state(SEVERITY.of(rule), severity)


def read_filter(context: Context, arguments: Node) -> tuple[str, str] | None:
    """The rule and its severity. A rule with a dot belongs to some compiler, so any is accepted."""
    severity_node, rule = arguments.children
    severity = context.word(severity_node, "severity")
    names = [rule.base, rule.name] if rule.kind == "field" else [rule]
    if any(name.kind != NAME for name in names):
        context.report(wgsl_codes.UNKNOWN_WORD, rule, "expected the name of a rule")
        return None
    if len(names) == 1 and rule.text not in (known := words_of("diagnostic rule")):
        context.report_unknown(wgsl_codes.UNKNOWN_RULE, rule, f"there is no rule '{rule.text}'", known)
    return (".".join(name.text for name in names), severity) if severity else None
