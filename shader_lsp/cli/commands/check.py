"""`shader-lsp check`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from shader_lsp.api.checking import Task, further_includers
from shader_lsp.api.inputs import FINE, HAS_ERRORS, Outcome, shaders, with_settings_problems, workspace_for
from shader_lsp.api.variants.branches import without_setting
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.data_reports import Json, check_entry, github_annotations, print_json, sarif
from shader_lsp.cli.parallel import check_all
from shader_lsp.cli.streams import Progress
from shader_lsp.cli.text_report import TextReport
from shader_lsp.ide.diagnostics.collect import coverage_of
from shader_lsp.source import codes
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Coverage, Severity


def check(arguments: Namespace) -> int:
    status, report = FINE, TextReport(sys.stdout)
    entries: list[Json] = []
    totals: Counter[Severity] = Counter()
    files: Counter[Coverage] = Counter()
    seen: set[object] = set()
    for outcome in _outcomes(arguments):
        if arguments.warnings_as_errors:
            outcome = _with_warnings_as_errors(outcome)
        coverage, _ = coverage_of(outcome.diagnostics)
        files[coverage] += 1
        status = max(status, outcome.status, HAS_ERRORS if arguments.strict and coverage != Coverage.FULLY else FINE)
        if arguments.format != "json":
            outcome = _without_repeats(outcome, seen)
        totals.update(each.severity for each in outcome.diagnostics if each.code != codes.INCLUDE_ERROR.name)
        if arguments.format == "text":
            report.write(outcome)
        elif arguments.format == "github":
            sys.stdout.writelines(f"{each}\n" for each in github_annotations(check_entry(outcome)))
        else:
            entries.append({**check_entry(outcome), "checked": coverage})
    if arguments.format in ("text", "github"):
        print(_summary(files, totals))
    else:
        print_json(sarif(entries) if arguments.format == "sarif" else entries)
    return status


def _summary(files: Counter[Coverage], totals: Counter[Severity]) -> str:
    checked = counted(files[Coverage.FULLY] + files[Coverage.PARTLY], "file")
    partly = f" ({files[Coverage.PARTLY]} only partly)" if files[Coverage.PARTLY] else ""
    errors, warnings = counted(totals[Severity.ERROR], "error"), counted(totals[Severity.WARNING], "warning")
    unchecked = f"; {counted(files[Coverage.NOT], 'file')} not checked" if files[Coverage.NOT] else ""
    return f"{checked} checked{partly}: {errors}, {warnings}{unchecked}"


def _outcomes(arguments: Namespace) -> Iterator[Outcome]:
    workspace, settings = workspace_for(arguments.paths), settings_of(arguments)
    inputs = shaders(workspace, arguments.paths)
    if arguments.force_exclude:
        inputs = [each for each in inputs if not workspace.projects.exclude(workspace.files.reach(each))]
    includers = further_includers(workspace, inputs, arguments.paths, settings)
    progress = Progress(sys.stderr, len(inputs) + len(includers))
    task = Task(arguments.paths, settings, arguments.hints, frozenset(includers), arguments.all_branches)
    found = check_all([*inputs, *includers], task, arguments.jobs)
    try:
        progress.show(0)
        for done, outcome in enumerate(with_settings_problems(workspace, found), 1):
            if outcome.diagnostics:
                progress.clear()
            if outcome.is_wanted:
                yield outcome
            progress.show(done)
    finally:
        progress.clear()


def _with_warnings_as_errors(outcome: Outcome) -> Outcome:
    raised = [
        replace(each, severity=Severity.ERROR) if each.severity is Severity.WARNING else each
        for each in outcome.diagnostics
    ]
    return replace(outcome, diagnostics=raised)


def _without_repeats(outcome: Outcome, seen: set[object]) -> Outcome:
    """A header's fault is shown once, however many inputs include it."""
    keyed = {
        (each.location.file.path, each.location.start, without_setting(each.message)): each
        for each in outcome.diagnostics
    }
    new = [each for key, each in keyed.items() if key not in seen]
    seen.update(keyed)
    return replace(outcome, diagnostics=new)
