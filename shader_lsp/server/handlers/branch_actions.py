"""The code action of an inactive branch: "Check with HDR defined"."""

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from shader_lsp.ide.inactive_branches import inactive_ranges
from shader_lsp.server.documents import Document
from shader_lsp.server.handlers.commands import CONTEXT, chosen_as_json
from shader_lsp.server.session import Session
from shader_lsp.source.phrases import listed
from shader_lsp.workspace.branches.solver import Goal, Setting, Solver

_MOST_OFFERED = 3


def _can_choose(setting: Setting) -> bool:
    """Of the compiler's options, only the target is a choice for one document."""
    return setting.option is None or setting.option[0] == "target"


def branch_actions(session: Session, document: Document, offset: int) -> Iterator[types.CodeAction]:
    """The line of the `#if` or `#else` counts as part of its branch."""
    file = session.contexts.analyzed(document)
    analysis, source = file.analysis, file.analysis.file
    line = source.line_of(offset)
    if not any(each.line - 1 <= line and offset < each.end for each in inactive_ranges(analysis, source)):
        return
    solver = Solver(session.workspace, analysis, file.plan)
    branch = solver.sources.outline(source).branch_at(source.line_starts[line] + len(source.line_text(line).rstrip()))
    found = [
        each for each in islice(solver.solutions([Goal(branch)]), 4 * _MOST_OFFERED) if each.size and _can_choose(each)
    ]
    # One for each way in, and not for each value that would do.
    by_names = {(frozenset(dict(each.macros)), each.option): each for each in reversed(found)}
    for setting in sorted(by_names.values(), key=lambda each: (len(each.macros), found.index(each)))[:_MOST_OFFERED]:
        title = f"Check with {listed(setting.words(), 'and')}"
        choose = chosen_as_json(session, document.chosen.overridden_by(setting.settings))
        command = types.Command(title, CONTEXT, arguments=[{"uri": document.uri, "choose": choose}])
        yield types.CodeAction(title, types.CodeActionKind.QuickFix, command=command)
