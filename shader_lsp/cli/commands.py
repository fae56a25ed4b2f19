"""What each command does. Each returns the exit status."""

import sys
from argparse import Namespace

from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.check_command import check
from shader_lsp.cli.context_command import context
from shader_lsp.cli.data_reports import Json, print_json
from shader_lsp.cli.inputs import FINE, UNREADABLE, is_folder, outcomes
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.features.layout_view import block_data, layout_view
from shader_lsp.features.views import VIEWS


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
        print_json(entries)
    return status


def view(arguments: Namespace) -> int:
    if is_folder(arguments.paths[0]):
        print(printable(f"{arguments.paths[0]}: this is a folder; '{arguments.command}' takes a file"), file=sys.stderr)
        return UNREADABLE
    outcome = next(outcomes(arguments.paths, settings_of(arguments)))
    TextReport(sys.stderr).write(outcome)
    if outcome.analysis:
        print(printable(VIEWS[arguments.command](outcome.analysis).text))
    return outcome.status


COMMANDS = {"check": check, "context": context, "layout": layout, "tree": view, "preprocessed": view}
