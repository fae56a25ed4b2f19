"""`shader-lsp context`: what each input is analysed as, and why."""

import sys
from argparse import Namespace

from shader_lsp.api.analyzed_file import run_plan
from shader_lsp.api.context_report import context_report
from shader_lsp.api.inputs import (
    FINE,
    Outcome,
    chosen_programs,
    guarded,
    plan_input,
    shaders,
    with_settings_problems,
    workspace_for,
)
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, print_json
from shader_lsp.cli.text_report import TextReport, printable
from shader_lsp.source.text import SourceFile

_ROWS = (
    "program",
    "language",
    "dialect",
    "stage",
    "target",
    "entry",
    "version",
    "variant",
    "variants",
    "includer",
    "preludes",
    "checked",
)


def context(arguments: Namespace) -> int:
    workspace, settings = workspace_for(arguments.paths), settings_of(arguments)
    entries: list[Json] = []

    def describe(given: str, file: SourceFile) -> Outcome:
        cut, outcome = workspace.cut(file, settings), Outcome(given, None, [])
        for each in chosen_programs(cut, settings) if cut else [file]:
            if analyzed := run_plan(workspace, plan_input(workspace, given, each, settings), each):
                report = context_report(analyzed, workspace.includers(file.path), outcome.shown_path)
                entries.append({"path": given, **({"program": cut.parts[each.path].name} if cut else {}), **report})
        return outcome

    status, report = FINE, TextReport(sys.stderr)
    found = (guarded(workspace, each, describe) for each in shaders(workspace, arguments.paths))
    for outcome in with_settings_problems(workspace, found):
        status = max(status, outcome.status)
        report.write(outcome)
    if arguments.format == "json":
        print_json(entries)
    else:
        for entry in entries:
            print(printable(_as_text(entry)))
    return status


def _as_text(entry: Json) -> str:
    lines = [entry["path"]]
    for name in _ROWS:
        value, reason = entry.get(name), entry["reasons"].get(name)
        if value or reason:
            shown = ", ".join(value) if isinstance(value, list) else value or "-"
            lines.append(f"  {name:9} {shown}" + (f"  ({reason})" if reason else ""))
    lines += [f"  {'guessed':9} {each['name']} is {each['path']}" for each in entry["guessedIncludes"]]
    return "\n".join([*lines, f"  {'settings':9} {entry['settingsFile']}"] if entry["settingsFile"] else lines)
