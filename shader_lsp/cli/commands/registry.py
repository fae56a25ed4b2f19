"""The table of commands, and those that print a view. Each returns the exit status."""

import sys
from argparse import Namespace

from shader_lsp.api.inputs import UNREADABLE, is_folder, outcomes
from shader_lsp.api.views import VIEWS
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.commands.backend import ir, spirv
from shader_lsp.cli.commands.check import check
from shader_lsp.cli.commands.completion import completion
from shader_lsp.cli.commands.context import context
from shader_lsp.cli.commands.cost import cost
from shader_lsp.cli.commands.format import format_files
from shader_lsp.cli.commands.init import init
from shader_lsp.cli.commands.layout import layout
from shader_lsp.cli.text_report import TextReport, printable


def view(arguments: Namespace) -> int:
    if is_folder(arguments.paths[0]):
        print(printable(f"{arguments.paths[0]}: this is a folder; '{arguments.command}' takes a file"), file=sys.stderr)
        return UNREADABLE
    outcome = next(outcomes(arguments.paths, settings_of(arguments)))
    TextReport(sys.stderr).write(outcome)
    if outcome.analyzed:
        print(printable(VIEWS[arguments.command](outcome.analyzed).text))
    return outcome.status


COMMANDS = {
    "check": check,
    "format": format_files,
    "context": context,
    "cost": cost,
    "layout": layout,
    "tree": view,
    "preprocessed": view,
    "ir": ir,
    "spirv": spirv,
    "init": init,
    "completion": completion,
}
