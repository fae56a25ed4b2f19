"""`shader-lsp layout`: blocks as tables, as data, or as the host's code."""

import sys
from argparse import Namespace

from shader_lsp.api.inputs import FINE, HAS_ERRORS, UNREADABLE, outcomes
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, print_json
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.ide.layout.alternate_rules import known_rules, under_rule
from shader_lsp.ide.layout.host_code import HOST_LANGUAGES, why_not_expressible
from shader_lsp.ide.views.layout import block_data, layout_view
from shader_lsp.semantics.model.symbols import Block
from shader_lsp.semantics.type_printer import TypePrinter
from shader_lsp.source.phrases import listed


def layout(arguments: Namespace) -> int:
    rules = None if arguments.rule is None else known_rules().get(arguments.rule)
    if arguments.rule is not None and rules is None:
        _complain(f"there is no rule '{arguments.rule}'; use {listed(known_rules())}")
        return UNREADABLE
    status, report = FINE, TextReport(sys.stderr)
    entries: list[Json] = []
    found: list[tuple[Block, TypePrinter]] = []
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        status, analysis = max(status, outcome.status), outcome.analyzed and outcome.analyzed.analysis
        report.write(outcome)
        chosen = [
            each for each in (analysis.blocks if analysis else ()) if each.name in (arguments.block or [each.name])
        ]
        blocks = [under_rule(each, rules) if rules else each for each in chosen]
        spelled = [(block, analysis.language.printer) for block in blocks] if analysis else []
        found += spelled
        if arguments.format == "json":
            entries.append({"path": outcome.given, "blocks": [block_data(*each) for each in spelled]})
        elif analysis and not arguments.emit and (blocks or not arguments.block):
            print(printable(f"{outcome.given}\n\n{layout_view(analysis, blocks).text}\n"))
    if arguments.format == "json":
        print_json(entries)
    if arguments.emit:
        status = max(status, _emit(arguments.emit, found))
    for name in sorted(set(arguments.block).difference(block.name for block, _ in found)):
        _complain(f"there is no block '{name}'")
        status = UNREADABLE
    return status


def _emit(host: str, blocks: list[tuple[Block, TypePrinter]]) -> int:
    """One piece of code for all inputs, so that a block which they share is written once."""
    usable = []
    for block, spelling in blocks:
        if reason := why_not_expressible(block):
            _complain(f"cannot write '{block.name}' for the host: {reason}")
        else:
            usable.append((block, spelling))
    if usable or not blocks:
        print(printable(HOST_LANGUAGES[host].write(usable)), end="")
    return FINE if len(usable) == len(blocks) else HAS_ERRORS


def _complain(message: str) -> None:
    print(printable(f"shader-lsp: {message}"), file=sys.stderr)
