"""`shader-lsp format`."""

import codecs
import sys
from argparse import Namespace
from collections import Counter
from functools import partial
from pathlib import Path

from shader_lsp.api.formatted_files import FileFormatter, FormattedFile
from shader_lsp.api.inputs import FINE, HAS_ERRORS, STDIN, UNREADABLE, shaders, workspace_for
from shader_lsp.cli.arguments import settings_of
from shader_lsp.cli.diffs import unified_diff
from shader_lsp.cli.output import replace_file
from shader_lsp.cli.parallel import work_on_all
from shader_lsp.cli.text_report import printable
from shader_lsp.formatting.edits import Edit
from shader_lsp.ide.diagnostics.planned_diagnostics import settings_diagnostics
from shader_lsp.source.phrases import counted
from shader_lsp.source.problems import Severity
from shader_lsp.source.text import decode
from shader_lsp.workspace.workspace import Workspace


def format_files(arguments: Namespace) -> int:
    workspace, only_looks = workspace_for(arguments.paths), arguments.check or arguments.diff
    # A file that is named twice, or through a link too, is written once.
    found = shaders(workspace, arguments.paths, in_strings=False)
    inputs = list({workspace.files.reach(each): each for each in reversed(found)}.values())[::-1]
    if not _settings_are_sound(
        workspace, [arguments.stdin_filename or each if each == STDIN else each for each in inputs]
    ):
        return UNREADABLE
    make = partial(
        FileFormatter,
        settings_of(arguments),
        arguments.stdin_filename,
        wants_edits=arguments.diff,
        heeds_exclude=arguments.force_exclude,
    )
    counts: Counter[str] = Counter()
    for result in work_on_all(inputs, make, arguments.jobs):
        name = arguments.stdin_filename or STDIN if result.given == STDIN else result.given
        is_changed = result.after != result.before
        if result.given == STDIN and not only_looks:
            sys.stdout.buffer.write(result.after)  # also after a failure: an editor replaces its text with this
        elif is_changed and arguments.diff:
            _print_diff(name, result)
        elif is_changed and arguments.check:
            print(printable(f"{name}: would be reformatted"))
        elif is_changed:
            result.failure = _write(result)
        for line, note in result.notes:
            _say(f"{name}{'' if line is None else f':{line + 1}'}: note: {note}")
        if result.failure:
            _say(f"{name}: error: cannot format it: {result.failure}")
        counts["failed" if result.failure else "skipped" if result.is_skipped else "changed" if is_changed else ""] += 1
    if inputs != [STDIN]:
        _say(_summary(counts, only_looks=only_looks))
    return UNREADABLE if counts["failed"] else HAS_ERRORS if only_looks and counts["changed"] else FINE


def _settings_are_sound(workspace: Workspace, names: list[str]) -> bool:
    """A broken settings file may have lost its `exclude`, so nothing is written while there is one."""
    projects = {each: None for name in names for each in workspace.projects.of(workspace.files.reach(name)).all}
    errors = [each for project in projects for each in settings_diagnostics(project) if each.severity is Severity.ERROR]
    for error in errors:
        _say(f"{error.location.file.path}:{error.location.line + 1}: error: {error.message}; nothing was formatted")
    return not errors


def _write(result: FormattedFile) -> str | None:
    try:
        if Path(result.given).read_bytes() != result.before:
            return "it changed meanwhile"
        replace_file(result.given, result.after)
    except OSError as error:
        return (error.strerror or str(error)).lower()
    return None


def _print_diff(name: str, result: FormattedFile) -> None:
    mark = "\ufeff" if result.before.startswith(codecs.BOM_UTF8) else ""  # or the patch would not apply
    edits = [Edit(each.start + len(mark), each.end + len(mark), each.text) for each in result.edits]
    diff = unified_diff(printable(name), mark + decode(result.before), edits)
    if sys.stdout.isatty():
        print(printable(diff.replace("\r\n", "\n")), end="")
    else:
        sys.stdout.buffer.write(diff.encode("utf-8", "surrogateescape"))


def _summary(counts: Counter[str], *, only_looks: bool) -> str:
    changed = f"{counted(counts['changed'], 'file')} {'would be ' if only_looks else ''}reformatted"
    others = {"unchanged": counts[""], "left alone": counts["skipped"], "failed": counts["failed"]}
    return ", ".join([changed, *(f"{count} {what}" for what, count in others.items() if count)])


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
