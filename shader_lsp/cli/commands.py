"""What each command does. Each returns the exit status."""

import json
import sys
from argparse import Namespace
from collections import Counter
from dataclasses import replace

from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, check_entry, sarif
from shader_lsp.cli.inputs import FINE, Outcome, analyze, outcomes
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.features.layout_view import block_data, layout_view
from shader_lsp.features.views import VIEWS
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Severity
from shader_lsp.workspace.workspace import Workspace


def _print_json(data: object) -> None:
    print(json.dumps(data, indent=2 if sys.stdout.isatty() else None))


def _with_warnings_as_errors(outcome: Outcome) -> Outcome:
    raised = [
        replace(each, severity=Severity.ERROR) if each.severity is Severity.WARNING else each
        for each in outcome.diagnostics
    ]
    return replace(outcome, diagnostics=raised)


def check(arguments: Namespace) -> int:
    status, files, report = FINE, 0, TextReport(sys.stdout)
    entries: list[Json] = []
    totals: Counter[Severity] = Counter()
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        if arguments.warnings_as_errors:
            outcome = _with_warnings_as_errors(outcome)
        status, files = max(status, outcome.status), files + 1
        totals.update(each.severity for each in outcome.diagnostics if each.code != codes.INCLUDE_ERROR.name)
        if arguments.format == "text":
            report.write(outcome)
        else:
            entries.append(check_entry(outcome))
    if arguments.format == "text":
        errors, warnings = counted(totals[Severity.ERROR], "error"), counted(totals[Severity.WARNING], "warning")
        print(f"{counted(files, 'file')} checked: {errors}, {warnings}")
    else:
        _print_json(sarif(entries) if arguments.format == "sarif" else entries)
    return status


def layout(arguments: Namespace) -> int:
    status, report = FINE, TextReport(sys.stderr)
    entries: list[Json] = []
    for outcome in outcomes(arguments.paths, settings_of(arguments)):
        status, analysis = max(status, outcome.status), outcome.analysis
        report.write(outcome)
        if arguments.format == "json":
            blocks = [block_data(block, analysis.language.spelling) for block in analysis.blocks] if analysis else []
            entries.append({"path": outcome.given, "blocks": blocks})
        elif analysis:
            print(printable(f"{outcome.given}\n\n{layout_view(analysis).text}\n"))
    if arguments.format == "json":
        _print_json(entries)
    return status


def view(arguments: Namespace) -> int:
    outcome = analyze(Workspace(), arguments.paths[0], settings_of(arguments))
    TextReport(sys.stderr).write(outcome)
    if outcome.analysis:
        print(printable(VIEWS[arguments.command](outcome.analysis).text))
    return outcome.status


COMMANDS = {"check": check, "layout": layout, "tree": view, "preprocessed": view}
